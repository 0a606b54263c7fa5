#include "web/timestamp.h"

#include <stdio.h>
#include <string.h>

#include "common/util/clock.h"

enum { DAY_LENGTH = sizeof "2026-12-25" - 1, TIME_LENGTH = sizeof "2026-12-25T10:15:00" - 1 };

static bool read_offset(const char *zone, int64_t *offset) {
    char as_time[sizeof(Timestamp)];
    *offset = 0;
    if (strcasecmp(zone, "Z") == 0)
        return true;
    /* A plus that was not escaped in the URL arrives as a space. */
    if (strlen(zone) != strlen("+01:00") || !strchr("+- ", *zone))
        return false;
    snprintf(as_time, sizeof as_time, "1970-01-01T%.5s:00Z", zone + 1);
    bool valid = clock_parse(as_time, offset);
    *offset = *zone == '-' ? -*offset : *offset;
    return valid;
}

bool timestamp_parse(const char *text, bool is_end, int64_t *seconds) {
    char utc[sizeof(Timestamp)];
    int64_t offset = 0;
    if (strlen(text) == DAY_LENGTH) {
        snprintf(utc, sizeof utc, "%.10sT%sZ", text, is_end ? "23:59:59" : "00:00:00");
    } else if (strlen(text) > TIME_LENGTH && strchr("Tt ", text[DAY_LENGTH])) {
        const char *zone = text + TIME_LENGTH;
        size_t digits = *zone == '.' ? strspn(zone + 1, "0123456789") : 0;
        if (!read_offset(zone + (digits ? digits + 1 : 0), &offset))
            return false;
        snprintf(utc, sizeof utc, "%.10sT%.8sZ", text, text + DAY_LENGTH + 1);
    } else {
        return false;
    }
    if (!clock_parse(utc, seconds))
        return false;
    *seconds -= offset;
    return *seconds >= 0;
}

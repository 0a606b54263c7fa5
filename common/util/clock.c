#include "common/util/clock.h"

#include <string.h>
#include <time.h>

#define TIMESTAMP_FORMAT "%Y-%m-%dT%H:%M:%SZ"

int64_t clock_monotonic_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t clock_slept_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec - clock_monotonic_ns();
}

int64_t clock_wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec;
}

Moment moment_now(void) {
    return (Moment){clock_monotonic_ns(), clock_wall_seconds(), clock_slept_ns()};
}

Timestamp clock_format(int64_t wall_seconds) {
    Timestamp stamp = {""};
    time_t seconds = wall_seconds;
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(stamp.text, sizeof stamp.text, TIMESTAMP_FORMAT, &parts);
    return stamp;
}

bool clock_parse(const char *timestamp, int64_t *wall_seconds) {
    struct tm parts = {0};
    const char *end = strptime(timestamp, TIMESTAMP_FORMAT, &parts);
    if (!end || *end)
        return false;
    /* strptime accepts the 31st of February, and numbers with digits missing. */
    int64_t seconds = timegm(&parts);
    if (strcmp(clock_format(seconds).text, timestamp) != 0)
        return false;
    *wall_seconds = seconds;
    return true;
}

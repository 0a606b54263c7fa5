#include "common/util/duration.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/util/clock.h"

#define MINUTE (60 * NS_PER_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

typedef struct {
    const char *symbol, *spelled[4];
    int64_t ns;
} Unit;

static const Unit units[] = {
    {"d", {"day", "days"}, DAY},
    {"h", {"hour", "hours", "hr", "hrs"}, HOUR},
    {"m", {"minute", "minutes", "min", "mins"}, MINUTE},
    {"s", {"second", "seconds", "sec", "secs"}, NS_PER_SECOND},
    {"ms", {"msec"}, NS_PER_MS},
};

static bool is_word(const char *word, const char *text, size_t length) {
    return word && strlen(word) == length && strncasecmp(word, text, length) == 0;
}

static const Unit *read_unit(const char **cursor) {
    const char *start = *cursor + strspn(*cursor, " \t"), *end = start;
    while (isalpha((unsigned char)*end))
        end++;
    *cursor = end + strspn(end, " \t");
    for (const Unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        bool named = is_word(unit->symbol, start, (size_t)(end - start));
        for (size_t i = 0; i < COUNT_OF(unit->spelled); i++)
            named |= is_word(unit->spelled[i], start, (size_t)(end - start));
        if (named)
            return unit;
    }
    return NULL;
}

/* Not strtod, which would take signs, exponents, hex and "inf". */
static bool read_number(const char **cursor, double *number) {
    const char *at = *cursor;
    if (!isdigit((unsigned char)*at))
        return false;
    double digits = 0, scale = 1;
    for (; isdigit((unsigned char)*at); at++)
        digits = digits * 10 + (*at - '0');
    if (at[0] == '.' && isdigit((unsigned char)at[1]))
        for (at++; isdigit((unsigned char)*at); at++, scale *= 10)
            digits = digits * 10 + (*at - '0');
    *cursor = at;
    *number = digits / scale;
    return true;
}

bool duration_parse(const char *text, int64_t *ns, Problem *problem) {
    const char *cursor = text + strspn(text, " \t");
    const Unit *previous = NULL;
    double total = 0;
    do {
        double number;
        const Unit *unit = read_number(&cursor, &number) ? read_unit(&cursor) : NULL;
        if (!unit || (previous && unit <= previous))
            return problem_set(problem, "'%.60s' is not a duration; write it like 90s, 15m or 1h30m", text);
        total += number * (double)unit->ns;
        previous = unit;
    } while (*cursor);
    if (!(total >= (double)NS_PER_MS && total <= 365.0 * DAY))
        return problem_set(problem, "the duration '%.60s' is out of range; give 1ms to 365d", text);
    *ns = (int64_t)(total / (double)NS_PER_MS + 0.5) * NS_PER_MS;
    return true;
}

DurationText duration_format(int64_t ns) {
    DurationText out = {"0s"};
    size_t length = 0;
    for (const Unit *unit = units; unit < units + COUNT_OF(units); ns %= unit->ns, unit++)
        if (ns >= unit->ns)
            length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%" PRId64 "%s",
                                       ns / unit->ns, unit->symbol);
    return out;
}

DurationText duration_format_rounded(int64_t ns) {
    static const struct {
        const char *symbol;
        int64_t ns, below;
        bool whole;
    } scales[] = {
        {"ns", 1, 1000, true},
        {"µs", 1000, NS_PER_MS, false},
        {"ms", NS_PER_MS, NS_PER_SECOND, false},
        {"s", NS_PER_SECOND, 2 * MINUTE, false},
        {"min", MINUTE, 2 * HOUR, true},
        {"h", HOUR, 2 * DAY, true},
        {"days", DAY, INT64_MAX, true},
    };
    size_t scale = 0;
    while (scale + 1 < COUNT_OF(scales) && ns >= scales[scale].below)
        scale++;
    double value = (double)ns / (double)scales[scale].ns;
    int decimals = scales[scale].whole || value >= 100 ? 0 : value >= 10 ? 1 : 2;
    DurationText out;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, value, scales[scale].symbol);
    return out;
}

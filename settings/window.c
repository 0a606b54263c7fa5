#include "settings/window.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "common/util/clock.h"

enum { DAY_MINUTES = 24 * 60, DAY_SECONDS = DAY_MINUTES * 60 };

/* Gives what follows the time and the spaces around it, or NULL. */
static const char *read_time(const char *text, int *minutes) {
    text += strspn(text, " ");
    size_t hour_digits = strspn(text, "0123456789");
    const char *tail = text + hour_digits;
    if (!hour_digits || hour_digits > 2 || *tail != ':' || tail[1] < '0' || tail[1] > '5' ||
        !isdigit((unsigned char)tail[2]))
        return NULL;
    int hours = hour_digits == 2 ? 10 * (text[0] - '0') + text[1] - '0' : text[0] - '0';
    *minutes = 60 * hours + 10 * (tail[1] - '0') + tail[2] - '0';
    return *minutes <= DAY_MINUTES ? tail + 3 + strspn(tail + 3, " ") : NULL;
}

bool window_parse(const char *text, Window *window, Problem *problem) {
    *window = (Window){0};
    if (strcasecmp(text, "any") == 0)
        return true;
    const char *rest = read_time(text, &window->opens);
    rest = rest && *rest == '-' ? read_time(rest + 1, &window->closes) : NULL;
    if (!rest || *rest)
        return problem_set(problem, "'%.60s' is no window; write one such as 22:00-06:00, or any", text);
    if (window->opens == window->closes)
        return problem_set(problem, "the window '%.60s' is empty; for the whole day write any", text);
    *window = (Window){window->opens % DAY_MINUTES, window->closes % DAY_MINUTES};
    return true;
}

char *window_format(Window window) {
    return window.opens == window.closes
               ? xstrdup("any")
               : xasprintf("%02d:%02d-%02d:%02d", window.opens / 60, window.opens % 60, window.closes / 60,
                           window.closes % 60);
}

/* 0 for the whole day. */
static int64_t window_seconds(Window window) {
    return (window.closes - window.opens + DAY_MINUTES) % DAY_MINUTES * INT64_C(60);
}

static int64_t seconds_since_opening(Window window, time_t at) {
    struct tm local;
    localtime_r(&at, &local);
    return (local.tm_hour * 3600 + local.tm_min * 60 + local.tm_sec - window.opens * 60 + DAY_SECONDS) %
           DAY_SECONDS;
}

bool window_is_open(Window window, int64_t now) {
    return !window_seconds(window) || seconds_since_opening(window, now) < window_seconds(window);
}

int64_t deep_plan_next(const DeepSettings *plan, int64_t last, int64_t delay, int64_t now) {
    int64_t interval = plan->interval_ns / NS_PER_SECOND;
    int64_t length = window_seconds(plan->window);
    /* The clock was set back, so the run's age is unknown. */
    if (last > now + interval)
        last = 0;
    if (!length)
        return MAX(now, last + interval + MIN(delay, interval / 4));
    /* A run is due early by the window's length. Otherwise each would start later than the last, until one
     * missed its day's window. */
    int64_t due = MAX(now, last + interval - MIN(length, interval / 2));
    int64_t into = seconds_since_opening(plan->window, due);
    delay = MIN(delay, length / 2);
    return due + (into < delay ? delay - into : into < length ? 0 : DAY_SECONDS - into + delay);
}

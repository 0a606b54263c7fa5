#include "tests/layer/plan.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINES = 32, MAX_SETTINGS = 12, MAX_PLAN = 65536 };

typedef struct {
    const char *keys[MAX_SETTINGS], *values[MAX_SETTINGS];
    size_t count;
} Line;

static char text[MAX_PLAN];
static const char *path;
static Line devices[MAX_LINES], faults[MAX_LINES];
static size_t device_count, fault_count, selected_device = SIZE_MAX;

static const char *decoded(char *value) {
    char *out = value;
    for (const char *in = value; *in; in++) {
        if (*in == '%' && in[1] && in[2]) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return value;
}

static void read_settings(char *rest, Line *line) {
    for (char *pair; (pair = strsep(&rest, " ")) && line->count < MAX_SETTINGS;) {
        line->keys[line->count] = strsep(&pair, "=");
        if (pair)
            line->values[line->count++] = decoded(pair);
    }
}

bool plan_load(void) {
    path = getenv("GPUVET_LAYER_PLAN");
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *rest = text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *kind = strsep(&line, " ");
        if (strcmp(kind, "device") == 0 && device_count < MAX_LINES)
            read_settings(line, &devices[device_count++]);
        else if (strcmp(kind, "fault") == 0 && fault_count < MAX_LINES)
            read_settings(line, &faults[fault_count++]);
    }
    plan_note("loaded");
    return true;
}

static const char *setting(const Line *line, const char *key) {
    for (size_t i = 0; i < line->count; i++)
        if (strcmp(line->keys[i], key) == 0)
            return line->values[i];
    return NULL;
}

size_t plan_device_count(void) {
    return device_count;
}

const char *plan_device_setting(size_t device, const char *key) {
    return device < device_count ? setting(&devices[device], key) : NULL;
}

void plan_select_device(size_t device) {
    selected_device = device;
}

static int open_beside_plan(const char *suffix, int flags) {
    char name[4096];
    snprintf(name, sizeof name, "%s.%s", path, suffix);
    return open(name, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0644);
}

void plan_note(const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    int log = open_beside_plan("log", O_APPEND);
    if (log >= 0) {
        dprintf(log, "%s\n", line);
        close(log);
    }
}

/* Across all processes. */
static bool is_first_firing(const char *fault) {
    int marker = open_beside_plan(fault, O_EXCL);
    return marker >= 0 && close(marker) == 0;
}

/* Across all processes: each chance adds a byte to a file. */
static bool has_waited(const char *fault, const char *chances) {
    char suffix[96];
    snprintf(suffix, sizeof suffix, "%s.chances", fault);
    int tally = open_beside_plan(suffix, O_APPEND);
    if (tally < 0)
        return false;
    bool is_due = write(tally, ".", 1) == 1 && lseek(tally, 0, SEEK_CUR) > strtol(chances, NULL, 10);
    close(tally);
    return is_due;
}

static bool has_waited_here(const Line *line) {
    static long chances[sizeof faults / sizeof *faults];
    const char *wait = setting(line, "afterHere"), *every = setting(line, "every");
    if (!wait)
        return true;
    long since = chances[line - faults]++ - strtol(wait, NULL, 10);
    return since >= 0 && (!every || since % strtol(every, NULL, 10) == 0);
}

static const Line *fire(const char *fault, const char *subject) {
    for (const Line *line = faults; line < faults + fault_count; line++) {
        const char *name = setting(line, "name"), *device = setting(line, "device"),
                   *only = setting(line, "only"), *after = setting(line, "after");
        if (name && strcmp(name, fault) == 0 && (!device || strtoul(device, NULL, 10) == selected_device) &&
            (!only || (subject && strstr(subject, only))) && (!after || has_waited(fault, after)) &&
            has_waited_here(line) && (!setting(line, "once") || is_first_firing(fault))) {
            plan_note("%s", fault);
            return line;
        }
    }
    return NULL;
}

bool plan_fires(const char *fault, const char *subject) {
    return fire(fault, subject);
}

double plan_number(const char *fault, const char *subject, const char *key, double fallback) {
    const Line *line = fire(fault, subject);
    return line && setting(line, key) ? strtod(setting(line, key), NULL) : fallback;
}

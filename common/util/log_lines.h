/* Lines that wait to be logged, so that the code which makes them needs no output of its own. */
#pragma once

#include <stdint.h>

#include "common/util/text.h"

/* What a line is about. Under systemd these become fields of the journal's entry. Each may be NULL or 0. */
typedef struct {
    const char *device, *check;
    int64_t run, incident;
} LogFields;

typedef struct {
    bool is_warning;
    char *text;
    TextList fields; /* NAME=VALUE */
} LogLine;

/* A zeroed list is empty. */
typedef struct {
    LogLine *items;
    size_t count;
} LogLines;

void log_lines_add(LogLines *lines, LogFields fields, const char *format, ...) PRINTF_LIKE(3, 4);
void log_lines_warn(LogLines *lines, LogFields fields, const char *format, ...) PRINTF_LIKE(3, 4);
/* Logs each line that is not in `except`, which may be NULL. */
void log_lines_write(const LogLines *lines, const LogLines *except);
void log_lines_clear(LogLines *lines);

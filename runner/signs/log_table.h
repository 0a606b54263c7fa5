/* Understands a line of the kernel's log, by the table in docs/kernel-log.md. Pure functions. */
#pragma once

#include "runner/signs/sign.h"

typedef struct LogTable LogTable;

/* The device that a line names. */
typedef struct {
    char address[16]; /* "0000:3b:00.0"; the function is 0 if the line gives none */
    bool is_bridge;
} LogSubject;

LogTable *log_table_open(void);
void log_table_close(LogTable *table);
/* False if the message is about no GPU. The sign gets no time. */
bool log_table_match(const LogTable *table, const char *message, Sign *sign, LogSubject *subject);
/* `path` is the device's, from card_sysfs_path. */
bool log_subject_covers(const LogSubject *subject, const Device *device, const TextList *path);

/* Reads the kernel's log from the boot on: /dev/kmsg, or the file that GPUVET_KERNEL_LOG names. No call
 * blocks. */
#pragma once

#include "runner/signs/log_table.h"

typedef struct KernelLog KernelLog;

typedef struct {
    int64_t sequence; /* counts the lines of one boot */
    LogSubject subject;
    Sign sign;
} LoggedSign;

typedef void LogCallback(const LoggedSign *logged, void *context);

/* If the log cannot be opened, kernel_log_problem says so, and each read tries again. */
KernelLog *kernel_log_open(void);
/* Takes NULL. */
void kernel_log_close(KernelLog *log);
/* Why it cannot be read, or "". */
const char *kernel_log_problem(const KernelLog *log);
void kernel_log_rewind(KernelLog *log);
/* Reads up to about 2,000 lines, and calls back for those that are about a GPU. True if more may be waiting.
 */
bool kernel_log_read(KernelLog *log, LogCallback *callback, void *context);

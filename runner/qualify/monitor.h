/* Reads the cards' sensors and the kernel's log for a qualification: before it, throughout, and after it. */
#pragma once

#include <systemd/sd-event.h>

#include "runner/qualify/qualification.h"
#include "runner/signs/kernel_log.h"

typedef struct QualifyMonitor QualifyMonitor;

/* The qualification has its cards. It and the log, which nothing else may read, must outlive the monitor.
 * `on_read` is called after a reading that it was waiting for, and may close the monitor. */
QualifyMonitor *qualify_monitor_open(sd_event *events, Qualification *qualification, KernelLog *log,
                                     void (*on_read)(void *context), void *context);
/* Takes NULL. */
void qualify_monitor_close(QualifyMonitor *monitor);

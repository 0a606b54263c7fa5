/* What follows from the signs in a card's counters and in the kernel's log: symptoms, and tests that are
 * wanted. Judge the incidents afterwards. Pure functions. */
#pragma once

#include "daemon/state/rig_device.h"
#include "runner/signs/kernel_log.h"

void card_reports_take_reading(RigDevice *device, IncidentList *incidents, const SensorReadings *sensors,
                               int64_t now);
/* False if that line has been counted before. */
bool card_reports_take_line(RigDevice *device, IncidentList *incidents, const LoggedSign *line, int64_t now,
                            LogLines *log);
void card_reports_take_boot(RigDevice *device, IncidentList *incidents, const char *boot, int64_t now);
void card_reports_begin_run(RigDevice *device);
/* After the run's observations. `completes_test` is as device_record_take_run gives it. */
void card_reports_take_run(RigDevice *device, IncidentList *incidents, const Run *run, bool completes_test);

/* The daemon's side of a qualification: its cards get no other work meanwhile, its record is stored, and with
 * a note it closes what it has tested. */
#pragma once

#include "daemon/schedule/scheduler.h"

/* Adds the rig's cards that the selector means, or all for "". False for one that `against` lacks, or that
 * the daemon does not test. */
bool qualifying_add_cards(const Rig *rig, Qualification *qualification, const char *selector,
                          Problem *problem);
/* Takes the qualification. None may be under way. */
void qualifying_begin(Scheduler *scheduler, Qualification *qualification, Moment now);
bool qualifying_includes(const Scheduler *scheduler, const RigDevice *device);
/* Of the kind none, unless that device is to start a run now. */
Task qualifying_take_task(Scheduler *scheduler, const RigDevice *device);
/* Why that device's present run should stop, or NULL. */
const char *qualifying_interruption(const Scheduler *scheduler, const RigDevice *device);
void qualifying_take_run(Scheduler *scheduler, const RigDevice *device, const Run *run, Moment now);
/* Call it after each event. True if it is over: close its monitor then, and call qualifying_end. */
bool qualifying_advance(Scheduler *scheduler, Moment now);
void qualifying_end(Scheduler *scheduler, Moment now);
/* The one under way, else the last, else null. */
json_t *qualifying_summary(const Scheduler *scheduler, Moment now);

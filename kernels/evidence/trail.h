/* The little that a case takes from the device. A worker tells the runner as it goes, so that a fault's case
 * can be made again from the seed without a driver, even after that worker has died. */
#pragma once

#include "kernels/harness/agenda.h"

/* Before a job's case is made. */
void trail_begin(const Job *job);
/* A Maker.remember, also for the time of each pilot that passed. */
void trail_note(Maker *maker, void *bytes, size_t size);

/* Makes `job->made` again from what the runner collected. If the trail ends in a pilot, that was the case at
 * fault, and is returned for the caller to free; else NULL. */
Case *trail_follow(const Agenda *agenda, Job *job, const json_t *trail);

/* One device's open incidents: what opens, joins and closes them. Pure functions. */
#pragma once

#include "daemon/incident.h"
#include "daemon/journal.h"
#include "runner/defects/known_defects.h"

/* Once passes have closed incidents twice within this time, they close no more. */
enum { CASEBOOK_RETURN_SECONDS = 7 * 24 * 3600 };

/* A zeroed one is empty. */
typedef struct {
    Incident *incidents; /* oldest first; closing one moves the rest */
    size_t count;
    int64_t closed_at,
        closed_before_at; /* when passes last closed the incidents of one run, and the time before */
    int64_t closed_run;   /* the run that had opened those last ones */
} Casebook;

Incident *casebook_find(const Casebook *casebook, int64_t id);
/* Wrong answers come first. NULL with none. */
const Incident *casebook_worst(const Casebook *casebook);

/* Takes in the faults and the passes of a run on this device. */
void casebook_take_run(Casebook *casebook, const Run *run, Journal *journal);
void casebook_take_ecc_errors(Casebook *casebook, const Run *run, int64_t errors, Journal *journal);
/* Takes in a run that was made for the present step of the incident's diagnosis; NULL if none can be made. */
void casebook_take_trial(const Casebook *casebook, Incident *incident, const Run *run, Journal *journal);

/* Whether a new driver should be tried on the incident's case, and the outcome of that. */
bool casebook_awaits_new_driver(const Incident *incident, const Device *device);
void casebook_take_new_driver(Casebook *casebook, Incident *incident, const Run *run, Journal *journal);

/* `how` is one word for programs, and `note` is for people. */
void casebook_close(Casebook *casebook, Incident *incident, const char *how, const char *note, int64_t now,
                    Journal *journal);
/* Closes the incidents whose every fault is now a known defect. */
void casebook_close_known(Casebook *casebook, const KnownDefects *defects, const Device *device, int64_t now,
                          Journal *journal);
void casebook_clear(Casebook *casebook);

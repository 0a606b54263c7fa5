/* An incident: one fault of one device and its repeats. Pure functions. */
#pragma once

#include "common/model/run.h"
#include "daemon/diagnosis.h"

#define INCIDENT_ECC_CHECK "hardware.ecc"
enum { INCIDENT_FAULTS_AT_EACH_END = 20, INCIDENT_PASSES_TO_CLOSE = 3 };

typedef struct {
    int64_t id, opened, last_fault, count;
    char device[DEVICE_ID_SIZE];
    char driver[sizeof(DriverName)]; /* under which it last showed */

    /* The first fault, and what replays it. */
    int64_t run;
    char check[96], variant[128], phase[16], signature[96], message[400], mismatch_hash[24];
    Outcome outcome;
    Profile profile;
    uint64_t seed;
    char case_hash[24]; /* of a generated kernel */

    json_t *faults; /* the first and the last few */
    /* Each distinct {"variant", "signature", "output_hash"} and, of a generated kernel, "case_hash"; with
     * "earlier_driver" if it has not shown under `driver`. */
    json_t *cases;
    Diagnosis diagnosis;
    bool irregular; /* a variant that failed has also passed, or failed otherwise, under the same driver */
    bool recurring; /* it keeps coming back, so passes do not close it */
    bool passed_before; /* what fails had once passed on this rig */
    int64_t passes;     /* since its last fault */
    bool wants_retry;   /* the last scheduled run did not try its variant */
    bool unsaved;
} Incident;

/* The result's faults that are no known defects: its wrong answers, or else its others. Each has "variant",
 * "outcome", "signature" and "message". The caller owns the array. */
json_t *incident_new_faults(const Result *result, bool wrong_answers);

/* `faults` is from incident_new_faults, and not empty. */
Incident incident_open(int64_t id, const Run *run, const Result *result, const json_t *faults);
void incident_join(Incident *incident, const Run *run, const Result *result, const json_t *faults);
void incident_move_to_driver(Incident *incident, const Device *device);
void incident_clear(Incident *incident);

/* 0 if it has none. */
uint64_t incident_case_hash(const Incident *incident);
bool incident_is_wrong_answer(const Incident *incident);
/* Whether the result shows a pass of the variant that first failed; or of any that has failed under the
 * incident's driver. */
bool incident_variant_passed(const Incident *incident, const Result *result);
bool incident_any_case_passed(const Incident *incident, const Result *result);
/* Under the device's driver, a generated kernel has failed last that is not the one which retries run. */
bool incident_has_other_kernel(const Incident *incident, const Device *device);
/* It has come back on every occasion so far. */
bool incident_repeats_every_time(const Incident *incident);
/* False until there is one. */
bool incident_cause(const Incident *incident, Cause *cause);

typedef enum { INCIDENT_BRIEF, INCIDENT_WHOLE } IncidentDetail;

json_t *incident_to_json(const Incident *incident, IncidentDetail detail);
Incident incident_from_json(const json_t *json);

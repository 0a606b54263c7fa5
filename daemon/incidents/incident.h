/* An incident: one fault of one device and its repeats. Only incident.c changes one. Pure functions. */
#pragma once

#include "daemon/incidents/diagnosis.h"
#include "daemon/incidents/observation.h"
#include "daemon/incidents/pass_history.h"
#include "daemon/incidents/rerun.h"
#include "runner/defects/known_defects.h"

enum { INCIDENT_FAULTS_AT_EACH_END = 20, INCIDENT_PASSES_TO_CLOSE = 3 };

typedef struct Incident Incident;

/* What an open incident waits for. In every state `clear` or a known defect closes it too. */
typedef enum {
    INCIDENT_DIAGNOSING,      /* a wrong answer, whose reruns are not over */
    INCIDENT_AWAITING_FIX,    /* a wrong answer or a card's report; a new driver may close the first */
    INCIDENT_AWAITING_PASSES, /* a crash, timeout or error, which passes in a row close */
    INCIDENT_RECURRING,       /* the same, but it keeps coming back, so passes do not close it */
} IncidentState;

/* One way in which a variant has failed. */
typedef struct {
    char variant[128], signature[96];
    char output_hash[24], case_hash[24];
    bool earlier_driver; /* it has not shown under the incident's present driver */
} FailedVariant;

/* What other modules may read of an incident. */
typedef struct {
    int64_t id, opened, last_fault, count;
    char device[DEVICE_ID_SIZE];
    char driver[sizeof(DriverName)]; /* under which it last showed */

    /* The first fault, and what runs it again. */
    int64_t run;
    char check[96], variant[128], phase[16], signature[96], message[400], mismatch_hash[24];
    Outcome outcome;
    Profile profile;
    uint64_t seed;
    char case_hash[24]; /* of a generated kernel */

    FailedVariant *failed;
    size_t failed_count;
} IncidentFacts;

/* Mildest first. */
typedef enum { FAULT_OF_DRIVER, FAULT_UNDIAGNOSED, FAULT_CRITICAL } FaultSeverity;

/* `fault` is no pass. */
Incident *incident_open(int64_t id, const Observation *fault, bool keeps_coming_back,
                        const PassHistory *passes);
void incident_free(Incident *incident);
/* Whether the fault is a repeat of this incident's. */
bool incident_covers(const Incident *incident, const Observation *fault);
void incident_take_fault(Incident *incident, const Observation *fault, const PassHistory *passes);
/* True if that pass closes it. */
bool incident_take_pass(Incident *incident, const Observation *pass);
/* Before the observations of a whole run: unless that run tries its variant, it will ask for a retry. */
void incident_expect_retry(Incident *incident);

/* False if it asks for none. `device` is its own. */
bool incident_wanted_rerun(const Incident *incident, const Device *device, Rerun *rerun);
void incident_begin_rerun(Incident *incident);
/* Takes a step of its diagnosis. `run` is NULL if none can be made; `sibling_is_alike` is for that step. With
 * `brief`, a few repeats will do. */
void incident_take_diagnosis(Incident *incident, RerunKind kind, const Run *run, bool sibling_is_alike,
                             bool brief);
/* True if that run under a new driver closes it. */
bool incident_take_new_driver(Incident *incident, const Run *run);

const IncidentFacts *incident_facts(const Incident *incident);
IncidentState incident_state(const Incident *incident);
bool incident_is_wrong_answer(const Incident *incident);
/* It has come back on every occasion so far. */
bool incident_repeats_every_time(const Incident *incident);
/* False until there is one. */
bool incident_cause(const Incident *incident, Cause *cause);
FaultSeverity incident_severity(const Incident *incident, int64_t now);
/* If every fault of it is a known defect, the id of one of them, which the caller frees; else NULL. */
char *incident_known_defect(const Incident *incident, const KnownDefects *defects, const Device *device);

typedef enum { INCIDENT_BRIEF, INCIDENT_WHOLE } IncidentExtent;

json_t *incident_to_json(const Incident *incident, IncidentExtent extent);
Incident *incident_from_json(const json_t *json);
/* True, once, after each change. */
bool incident_take_unsaved(Incident *incident);
void incident_mark_unsaved(Incident *incident);

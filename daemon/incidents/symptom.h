/* A symptom: one fault of one check on one device, and its repeats. This file decides when a symptom ends,
 * and only it changes one. Pure functions. */
#pragma once

#include "common/model/action.h"
#include "daemon/incidents/diagnosis.h"
#include "daemon/incidents/pass_history.h"
#include "daemon/incidents/rerun.h"
#include "runner/defects/known_defects.h"

enum { FAULTS_KEPT_AT_EACH_END = 20, PASSES_TO_END_SYMPTOM = 3 };

typedef struct Symptom Symptom;

/* What a symptom waits for. `clear` or a known defect ends it in any state. */
typedef enum {
    SYMPTOM_AWAITING_FIX,    /* a wrong answer, which a new driver may end; or a card's report */
    SYMPTOM_AWAITING_PASSES, /* a crash, timeout or error, which passes in a row end */
    SYMPTOM_RECURRING,       /* the same, but such faults keep coming back, so passes do not end it */
    SYMPTOM_ENDED,
} SymptomState;

/* One way in which a variant has failed. */
typedef struct {
    char variant[128], signature[96];
    char output_hash[24], case_hash[24];
    bool earlier_driver; /* it has not shown under the symptom's present driver */
    bool has_passed;     /* on this card, under a driver that it also failed under */
} FailedVariant;

/* What other modules may read of a symptom. */
typedef struct {
    uint64_t serial; /* tells it from the others while the daemon runs */
    SymptomState state;
    int64_t opened, last_fault, count;
    char device[DEVICE_ID_SIZE];
    char driver[sizeof(DriverName)]; /* under which it last showed */

    /* The first fault, and what runs it again. */
    int64_t run, result;
    char check[96], variant[128], phase[16], signature[96], message[400], mismatch_hash[24];
    Outcome outcome;
    Profile profile;
    uint64_t seed;
    char case_hash[24]; /* of a generated kernel */
    char file_hash[24]; /* of the user's own check */

    Action reported_action; /* what the card's own report calls for; none for a check's fault */
    bool is_doubt;          /* that report may not be the card's fault */
    UnitSet units;          /* the compute units that were wrong in any of its faults */
    FailedVariant *failed;
    size_t failed_count;
    Diagnosis diagnosis;
    bool irregular; /* a case that failed has also passed, or failed otherwise, under the same driver */
    TextList asked; /* the ids of the siblings that have rerun it under that driver */
    int64_t ended_at;
    char ended_how[16], ended_note[512];
} SymptomFacts;

/* `fault` is no pass, and `passes` is its device's. */
Symptom *symptom_open(uint64_t serial, const Observation *fault, bool keeps_coming_back,
                      const PassHistory *passes);
void symptom_free(Symptom *symptom);
/* Whether the fault is a repeat of this symptom. */
bool symptom_covers(const Symptom *symptom, const Observation *fault);
void symptom_take_fault(Symptom *symptom, const Observation *fault, const PassHistory *passes);
/* True if that pass ends it. */
bool symptom_take_pass(Symptom *symptom, const Observation *pass, bool is_of_driver);
/* Takes the end of a report, a reset or a clean test. True if that ends it. */
bool symptom_take_card_news(Symptom *symptom, const Observation *news);
/* Whether it is a card's report that that kind of reset would mend. */
bool symptom_awaits_reset(const Symptom *symptom, Action reset);
/* Ends it if its check's file has changed, since the old one may have been wrong; but not if it has proved
 * the card bad. */
void symptom_take_file(Symptom *symptom, const Observation *seen, bool proves_card_bad);
/* Before the observations of a whole run: unless that run tries its variant, it will ask for a retry. */
void symptom_expect_retry(Symptom *symptom);
/* `how` is one word for programs, and `note` is for people. */
void symptom_end(Symptom *symptom, const char *how, const char *note, int64_t now);
/* Ends it if every fault of it is a known defect. `device` is its own. */
void symptom_end_if_known(Symptom *symptom, const KnownDefects *defects, const Device *device, int64_t now);
/* The id of a known defect that covers it, which the caller frees; or NULL. */
char *symptom_known_defect(const Symptom *symptom, const KnownDefects *defects, const Device *device);

/* The rerun that it asks of its own device; RERUN_NONE if there is none. */
RerunKind symptom_wanted_rerun(const Symptom *symptom, const Device *device);
Rerun symptom_rerun(const Symptom *symptom, RerunKind kind);
void symptom_begin_rerun(Symptom *symptom, RerunKind kind);
/* After the run's observations. */
void symptom_take_rerun(Symptom *symptom, const Rerun *rerun, const Run *run);
/* After a hunt on its device, whichever symptom asked for it. */
void symptom_take_hunt(Symptom *symptom);
/* Gives up the reruns on its own card. */
void symptom_skip_diagnosis(Symptom *symptom);
void symptom_note_sibling_wanted(Symptom *symptom, bool is_wanted);

const SymptomFacts *symptom_facts(const Symptom *symptom);
bool symptom_is_open(const Symptom *symptom);
bool symptom_is_wrong_answer(const Symptom *symptom);
bool symptom_is_still_reported(const Symptom *symptom);
/* Whether each of its variants is among `passes`, in a profile that is as hard as its own. */
bool symptom_has_passed_in(const Symptom *symptom, const PassHistory *passes, const Device *device);
/* The device could not be opened, or took the machine down. Whatever the cause, no job should get it. */
bool symptom_disables_device(const Symptom *symptom);
/* It has come back on every occasion so far, and there have been enough of those. */
bool symptom_repeats_every_time(const Symptom *symptom);
/* Its first and last few faults, as an array. */
const json_t *symptom_faults(const Symptom *symptom);

/* Without its faults, as the members of an incident. */
json_t *symptom_to_json(const Symptom *symptom);
json_t *symptom_to_stored(const Symptom *symptom);
Symptom *symptom_from_stored(uint64_t serial, const json_t *json);
/* True, once, after each change. */
bool symptom_take_unsaved(Symptom *symptom);

/* An observation is one thing seen on one device at one time. Incidents are made from these alone. */
#pragma once

#include "common/model/run.h"
#include "runner/signs/sign.h"

typedef enum {
    OBSERVED_PASS,        /* some or all variants of a check were right */
    OBSERVED_FAULT,       /* variants of a check had faults that are no known defects */
    OBSERVED_CARD_REPORT, /* the card itself reported trouble */
    OBSERVED_REPORT_END,  /* trouble that it had been reporting is over */
    OBSERVED_RESET,       /* the card was reset, or the machine rebooted: `action` says which */
    OBSERVED_CLEAN_TEST,  /* it has passed every check since its last sign */
} ObservationKind;

/* It points into the run or the sign that it was made from. */
typedef struct {
    ObservationKind kind;
    const Device *device;
    int64_t at;        /* seconds since 1970 */
    const char *check; /* or the name of the card's report, such as "hardware.ecc" */

    /* The variants that passed; or those that failed, which are all wrong answers or all other faults. */
    VariantResult *variants;
    size_t variant_count;
    bool whole_check_passed, only_known_faults;
    Action action;        /* what a card's report calls for */
    bool is_doubt, lasts; /* a report may not be the card's fault; it holds until OBSERVED_REPORT_END */
    const char *phase, *mismatch_hash; /* "" if there is none */

    /* What it takes to run it again. An id is 0 if it was not stored. */
    int64_t run, result;
    Profile profile;
    uint64_t seed;
    const char *case_hash; /* of a generated kernel, or "" */
    const char *file_hash; /* of the user's own check, or "" */
    bool did_not_repeat;   /* the fuzzer has tried this fault again already */
} Observation;

typedef struct {
    Observation *items;
    size_t count;
} Observations;

/* Adds the passes and the faults of each result. */
void observations_add_results(Observations *list, const Run *run);
/* For a doubt, a fault or a reset. `run` is the one whose sensors showed it, or NULL. */
void observations_add_sign(Observations *list, const Device *device, Sign *sign, const Run *run);
void observations_add_clean_test(Observations *list, const Run *run);
void observations_clear(Observations *list);

bool observation_is_wrong_answer(const Observation *observation);
/* Whether it shows a pass of that variant. The variant "" stands for the check as a whole. */
bool observation_has_pass(const Observation *observation, const char *variant);

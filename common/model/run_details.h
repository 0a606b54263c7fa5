/* Why a run was made, how it ended, and what the card reported meanwhile. */
#pragma once

#include "common/model/sensors.h"
#include "common/util/problem.h"

/* "cause" in JSON. A run of `gpuvet run` has none. */
typedef enum {
    RUN_REASON_NONE,
    RUN_REASON_SCHEDULE,
    RUN_REASON_DRIVER_CHANGE,
    RUN_REASON_TRIGGER,
    RUN_REASON_RERUN,        /* of one check, so it says nothing of the whole device */
    RUN_REASON_MACHINE_DOWN, /* recorded for a run during which the machine went down */
    RUN_REASON_SIGN,         /* the card or the kernel's log gave a reason to test it */
    RUN_REASON_QUALIFICATION,
    RUN_REASON_COUNT,
} RunReason;

/* What a rerun is for; "step" in JSON. */
typedef enum {
    RERUN_NONE,
    RERUN_REPEAT,      /* does a wrong answer come again? */
    RERUN_UNOPTIMISED, /* does it come with the optimiser off? */
    RERUN_SIBLING,     /* does it come on another card? */
    RERUN_NEW_DRIVER,  /* has a new driver fixed it? */
    RERUN_RETRY,       /* does a crash, timeout or error come again? */
    RERUN_REPLAY,      /* a user asked for it */
    RERUN_HUNT,        /* in what else is a bad compute unit wrong? */
    RERUN_KIND_COUNT,
} RerunKind;

/* How the card is shared with other programs. */
typedef struct {
    bool is_known;
    bool use_visible, exclusive, display;
} Sharing;

enum { KERNEL_RELEASE_SIZE = 72, LABEL_SIZE = 128, BUILD_OPTIONS_SIZE = 512 };

/* It holds no pointers. Zero means "not set" in every member. */
typedef struct {
    char kernel[KERNEL_RELEASE_SIZE];                          /* Linux's release */
    char label[LABEL_SIZE], build_options[BUILD_OPTIONS_SIZE]; /* the user's */
    char environment[1024]; /* a line NAME=VALUE for each of the drivers' variables */
    SensorReadings sensors;
    Sharing sharing;
    bool contended;        /* another process used the card, so its times are not the card's best */
    char interrupted[512]; /* why it stopped early for another job or a hold */
    bool paused;           /* the interruption was a hold */

    RunReason reason;
    RerunKind rerun;
    int64_t incident, replayed; /* what a rerun was for: an incident's id or a result's, else 0 */
    bool partial;               /* it was not asked to run every scheduled check */
    bool slice;                 /* it ran some checks of quick beside another process */
    bool resumed;               /* it ran the checks of quick that holds had kept earlier runs from */
    bool findings_fail;         /* the setting of that name at the time of the run */
} RunDetails;

/* An object with only the members that are set. */
json_t *run_details_to_json(const RunDetails *details);
RunDetails run_details_from_json(const json_t *json);
/* From an object of names and values. Long values are cut, and what then does not fit is left out. */
void run_details_set_environment(RunDetails *details, const json_t *variables);
bool run_details_check_label(const char *label, Problem *problem);
/* Takes "sensors", "sharing" and "contended" from an object, such as a worker's event. The rest stays. */
void run_details_update_card(RunDetails *details, const json_t *json);

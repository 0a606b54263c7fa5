/* The driver bugs that generated kernels have shown on one device. Pure functions. */
#pragma once

#include "common/model/run.h"
#include "daemon/journal.h"

enum { FINDING_LIST_MAX = 32 };

typedef struct {
    char id[128]; /* the variant of its results */
    char outcome[16], message[256];
    char driver[sizeof(DriverName)];      /* under which it last showed */
    char tried_under[sizeof(DriverName)]; /* the last driver that ran it */
    uint64_t seed;                        /* of the run that made its kernel */
    uint64_t case_hash;                   /* or 0 */
    int64_t run, result, lines;           /* of that kernel */
    int64_t first_seen, last_seen, count;
    bool is_fixed;
} Finding;

/* A zeroed one is empty. */
typedef struct {
    Finding *items; /* oldest first */
    size_t count;
} FindingList;

/* Whether the run's findings open incidents too, as it was configured when it was made. */
bool run_fails_on_findings(const Run *run);

void finding_list_take_run(FindingList *list, const Run *run, Journal *journal);
/* One that the device's present driver has not run yet, or NULL. */
const Finding *finding_list_next_untried(const FindingList *list, const Device *device);
/* Whatever came of it, so that a try that cannot be made is not made for ever. */
void finding_list_note_tried(FindingList *list, const char *id, const Device *device);
void finding_list_clear(FindingList *list);

json_t *finding_list_to_json(const FindingList *list);
FindingList finding_list_from_json(const json_t *json);
/* As the status shows them. */
json_t *finding_list_describe(const FindingList *list);
/* The ids of the runs that hold their kernels. */
json_t *finding_list_runs(const FindingList *list);

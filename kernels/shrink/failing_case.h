/* A fault's case, made again, and the forms in which it goes to the runner. */
#pragma once

#include "kernels/harness/run_plan.h"

/* The other units of a shared program, and the place of the case's own among them. */
typedef struct {
    const char **texts;
    size_t count, own; /* a count of 0 stands for no shared program */
} SharedSources;

/* The first wrong value, where the fault has one. */
typedef struct {
    bool known;
    size_t comparison, index;
} FirstMismatch;

typedef struct {
    Result fault; /* its name and verdict */
    Case *whole;  /* its source is a unit's text */
    SharedSources sharing;
    FirstMismatch wrong_at;
    Case *calibration; /* what `whole` may refer to */
} FailingCase;

/* `log` is an entry of the runner's inquest, and the agenda is its worker's. False if the agenda has no
 * such job, or the case came out otherwise than before. Close it in any event, before the agenda. */
bool failing_case_open(FailingCase *failing, const RunPlan *run_plan, const json_t *log);
void failing_case_close(FailingCase *failing);
FirstMismatch first_mismatch_of(const Result *result);

/* Cuts that a fault nearly always survives, for where there is no time to try them. */
void failing_case_cut_blindly(Case *test, FirstMismatch wrong_at);
/* Keeps a few values of each comparison: for a crash or an error, they hardly matter. */
void failing_case_cut_values(Case *test);

typedef enum {
    SHRINK_UNTRIED,
    SHRINK_UNREPEATED,
    SHRINK_DONE,
    SHRINK_CANDIDATE, /* about to be tried: it counts as shrunk if the worker dies as before */
} ShrinkState;

typedef struct {
    ShrinkState state;
    unsigned failed, total; /* runs of the case */
} ShrinkRecord;

/* Sends the runner a case. If it is shrunk it needs the company, and else that is its second chance. One that
 * is too large to store is cut down. */
void failing_case_send(const FailingCase *failing, const Case *original, const SharedSources *sharing,
                       ShrinkRecord record);

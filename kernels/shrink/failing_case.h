/* Rebuilds the case of a fault from its input log, and sends it or a smaller form of it to the runner. */
#pragma once

#include "kernels/harness/run_plan.h"

/* The sources that were built as one program, and which of them is the case's own. */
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
    Result fault; /* its name, outcome and signature */
    Case *whole;  /* its source is a unit's text */
    SharedSources sharing;
    FirstMismatch wrong_at;
    Case *calibration; /* owns memory that `whole` may point into */
} FailingCase;

/* `log` is one of the request's input logs, and `run_plan` is the plan of the worker that wrote it. Returns
 * false if the plan lacks the variant, or if the rebuilt case differs from the original. Close it either way,
 * and before the plan. */
bool failing_case_open(FailingCase *failing, const RunPlan *run_plan, const json_t *log);
void failing_case_close(FailingCase *failing);
FirstMismatch first_mismatch_of(const Result *result);

/* Applies, without a trial, the cuts that nearly always keep a fault. */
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

/* Sends a case to the runner, after cutting it down if it is too large to store. A case that was shrunk is
 * sent inside the shared program, if there is one. Any other is sent alone, with the shared program for the
 * reproducer to try next. */
void failing_case_send(const FailingCase *failing, const Case *original, const SharedSources *sharing,
                       ShrinkRecord record);

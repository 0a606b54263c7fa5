/* What triage has learnt about one fault, and the result that reports it. */
#pragma once

#include "kernels/fuzzer/job_state.h"

/* A fault that showed in a batch. */
typedef struct {
    const ProgramBatch *batch;
    size_t which;
    const Program *program;
    uint64_t seed;
} FailingProgram;

typedef struct {
    FuzzJob *job;
    FailingProgram origin;
    Program *program;
    Result fault;             /* its latest occurrence */
    Case *test;               /* the case of that occurrence; NULL for the original */
    Result obstacle;          /* why the last inconclusive try ended */
    unsigned tries, failures; /* in new processes */
    unsigned missed_tries, missed_openings, stray_timeouts; /* inconclusive tries, and two kinds of them */
    unsigned tries_in_place, failures_in_place, lines_before;
    int64_t began_ns;
    bool repeats, is_reduced, has_turn;
    bool was_killed;         /* `fault` is a SIGKILL from outside */
    bool was_cut_short;      /* it has not had all its tries */
    bool device_was_lost;    /* it failed to open, or kept a process from ending */
    bool needs_earlier_runs; /* it repeats only after other cases, which cannot be stored with its own */
    bool ends_run;           /* it hung a GPU that must not hang again */
} Triage;

unsigned case_source_lines(const Case *test);
const Case *triage_case(const Triage *triage);
/* Tells the campaign what is known of a fault, in case the run is stopped before it is confirmed or reduced.
 */
void triage_report_pending(const Triage *triage);
/* Sends the result to the campaign. With an `other_cause` it becomes a skip that names that cause. */
void triage_report(const Triage *triage, const char *other_cause);
/* Adds the case and its size to a result. A wrong answer that repeats gets a finding's signature. */
void describe_fault(Result *fault, const Case *test, bool repeats);

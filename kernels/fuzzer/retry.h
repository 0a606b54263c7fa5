/* Runs a failing program again, to learn whether the kernel, the card or something else is at fault. Most
 * tries use a new driver process, because a miscompiled kernel may have damaged the last one. */
#pragma once

#include "kernels/fuzzer/triage_report.h"

enum { REPEATS_NEEDED = 2 };

/* What runs with a program when it is tried again. Some miscompilations show only beside other kernels, or
 * read what those left in memory. */
typedef enum {
    SETUP_ALONE,
    SETUP_TWIN,
    SETUP_POISONED, /* after kernels that poison registers and memory */
    SETUP_BATCH,    /* after the launches that came before it, all in one case */
    SETUP_SERIES,   /* after the batch's earlier cases, one by one, as it first ran */
    SETUP_COUNT
} RetrySetup;

/* Records a timeout on a GPU. Set `is_known` if this kernel caused it, and not another job or the card. */
void retry_note_hang(Triage *triage, const Result *result, bool is_known);
/* Returns false once a GPU that must not hang has hung. The run's deadline does not matter here. */
bool retry_may_launch(const FuzzJob *job);
/* Makes one try. If the program fails, returns true and replaces `triage->fault`. */
bool retry_in_new_process(Triage *triage, Program *program, RetrySetup setup);
/* Returns the simplest setup in which the fault repeats, or SETUP_COUNT. */
RetrySetup retry_find_setup(Triage *triage);

/* Whether the result is a fault of a kernel that ran on a GPU. */
bool fault_is_on_gpu(const Triage *triage, const Result *result);
/* For a fault that did not repeat: returns a likely cause other than the card, or NULL. */
const char *retry_find_other_cause(const Triage *triage);

/* Whether a wrong answer repeats in the process that has just given it. A crash, hang or error during the
 * tries replaces `triage->fault`. */
bool retry_in_place(Triage *triage);
/* Whether the tries in place stayed within the budget that `right` passing programs allow. */
bool retry_is_within_budget(const Triage *triage, uint64_t right);

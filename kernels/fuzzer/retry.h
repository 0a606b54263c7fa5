/* Whether a fault repeats. The tries are made in new processes, since a miscompiled kernel may have damaged
 * the last one. */
#pragma once

#include "kernels/fuzzer/triage_report.h"

enum { REPEATS_NEEDED = 2 };

/* Some miscompilations show only with other kernels in the program, or read what those left behind. */
typedef enum {
    SETUP_ALONE,
    SETUP_TWIN,
    SETUP_POISONED, /* after a kernel that leaves garbage where a new process has zeros */
    SETUP_BATCH,    /* after the launches that came before it, all in one case */
    SETUP_SERIES,   /* after their cases, each with its buffers made and freed, as it first ran */
    SETUP_COUNT
} RetrySetup;

/* `is_known` if the kernel is to blame, and not another lane's or the card. */
void retry_note_hang(Triage *triage, const Result *result, bool is_known);
/* Also once time is up, but not on a GPU that has hung and is to be spared. */
bool retry_may_launch(const FuzzJob *job);
/* One try. If the program fails, that becomes the inquiry's fault. */
bool retry_in_new_process(Triage *triage, Program *program, RetrySetup setup);
/* The least company in which the fault repeats, or SETUP_COUNT. */
RetrySetup retry_find_setup(Triage *triage);

/* Whether the result is a fault of a kernel that ran on a GPU. */
bool fault_is_on_gpu(const Triage *triage, const Result *result);
/* Why the card is not to blame for a fault that did not repeat, or NULL. */
const char *retry_find_other_cause(const Triage *triage);

/* A worse fault takes the wrong answer's place. */
bool retry_in_place(Triage *triage);
/* Whether it has had no more tries than so many right programs earn. */
bool retry_is_within_budget(const Triage *triage, uint64_t right);

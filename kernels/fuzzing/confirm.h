/* Whether a fault repeats. The tries are made in new processes, since a miscompiled kernel may have damaged
 * the last one. */
#pragma once

#include "kernels/fuzzing/inquiry.h"

enum { REPEATS_NEEDED = 2 };

/* Some miscompilations show only with other kernels in the program, or read what those left behind. */
typedef enum {
    COMPANY_NONE,
    COMPANY_TWIN,
    COMPANY_LITTER, /* after a kernel that leaves garbage where a new process has zeros */
    COMPANY_BATCH,  /* after the launches that came before it, all in one case */
    COMPANY_SERIES, /* after their cases, each with its buffers made and freed, as it first ran */
    COMPANY_COUNT
} Company;

/* `is_known` if the kernel is to blame, and not another lane's or the card. */
void confirm_note_hang(Inquiry *inquiry, const Result *result, bool is_known);
/* Also once time is up, but not on a GPU that has hung and is to be spared. */
bool confirm_may_launch(const Lane *lane);
/* Takes the result of a try that has just ended without a verdict. */
void confirm_note_miss(Inquiry *inquiry, Result obstacle);
/* One try. If the program fails, that becomes the inquiry's fault. */
bool confirm_afresh(Inquiry *inquiry, Program *program, Company company);
/* The least company in which the fault repeats, or COMPANY_COUNT. */
Company confirm_company(Inquiry *inquiry);

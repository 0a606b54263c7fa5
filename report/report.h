/* What a vendor is sent about a fault. Each function reads a subject: a result as /api/v1/results/ID gives
 * it, with its `evidence.case`. Any member may be missing. The caller frees the text. */
#pragma once

#include "common/json.h"
#include "common/problem.h"

/* A standalone C program. NULL, with the reason, if the subject has no case. */
char *report_reproducer(const json_t *subject, Problem *problem);
/* With `anonymous`, without the host's name and the card's UUID. */
char *report_markdown(const json_t *subject, bool anonymous);

/* The rules that a case's buffers and steps must keep. Each function returns the JSON name of a member that
 * breaks one, or NULL. */
#pragma once

#include "common/case/case.h"

const char *buffer_flaw(const Buffer *buffer);
/* The case's buffers, and the steps before this one, must have no flaw. */
const char *step_flaw(const Case *test, const Step *step);

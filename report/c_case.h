/* A case as the body of a reproducer's run_case(), in terms of the helpers in its template. */
#pragma once

#include "common/case/case.h"

void c_add_case(Text *out, const Case *test);

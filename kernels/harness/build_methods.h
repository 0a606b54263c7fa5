/* Makes a program in each of the ways of common/case/build_method.h. */
#pragma once

#include "kernels/harness/session.h"

/* `cl_error` tells whether it was built. If not, this returns the program that has the log, or NULL. */
cl_program build_by_method(const Session *session, const char *source, const char *options,
                           ClError *cl_error);

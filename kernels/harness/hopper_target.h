/* Builds programs that use wgmma. That needs the target sm_90a, which NVIDIA's OpenCL compiler never picks.
 * So the source hides each such instruction in a PTX comment that starts with HOPPER_MARK. The program's
 * binary is PTX text, and is built a second time with the other target and without the marks. */
#pragma once

#include "kernels/harness/session.h"

/* Replaces a built program by one for sm_90a. Returns false, and sets `cl_error`, if a call fails or the
 * program was not built for sm_90. The caller releases `*program` either way. */
bool hopper_target_rebuild(const Session *session, cl_program *program, const char *options,
                           ClError *cl_error);

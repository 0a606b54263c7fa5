/* An OpenCL call that returned an error, and the result that it leads to. */
#pragma once

#include <CL/cl.h>

#include "common/model/result.h"

typedef struct {
    const char *call; /* NULL while nothing has failed */
    cl_int code;
} ClError;

/* Returns true for CL_SUCCESS. Otherwise it records the error, unless one is recorded already. */
bool cl_succeeded(ClError *cl_error, const char *call, cl_int code);
/* Calls an OpenCL function that returns its error code. */
#define CALL(cl_error, function, ...) cl_succeeded(cl_error, #function, function(__VA_ARGS__))

/* "CL_OUT_OF_RESOURCES (-5)". */
typedef struct {
    char text[64];
} CodeName;
CodeName cl_error_code_name(cl_int code);
/* Sets the outcome to `error`, or to `busy` if the device had no free memory. */
void cl_error_to_result(const ClError *cl_error, const char *phase, Result *result);
/* The code of an `error` that cl_error_to_result gave; CL_SUCCESS for any other result. */
cl_int cl_error_code_of(const Result *result);

/* An OpenCL call that returned an error, and the verdict that follows from it. */
#pragma once

#include <CL/cl.h>

#include "common/model/result.h"

typedef struct {
    const char *call; /* NULL while nothing has failed */
    cl_int code;
} Refusal;

/* True for CL_SUCCESS; else the first failure is kept. */
bool accepted(Refusal *refusal, const char *call, cl_int code);
/* Calls an OpenCL function that returns its error code. */
#define CALL(refusal, function, ...) accepted(refusal, #function, function(__VA_ARGS__))

/* "CL_OUT_OF_RESOURCES (-5)". */
typedef struct {
    char text[64];
} CodeName;
CodeName refusal_code_name(cl_int code);
/* An `error`, or `busy` if the device had no memory to spare. */
void refusal_judge(const Refusal *refusal, const char *phase, Result *result);
/* The code of an `error` that refusal_judge gave; CL_SUCCESS for any other result. */
cl_int refusal_code_of(const Result *result);

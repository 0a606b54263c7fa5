#include "kernels/harness/cl_error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool cl_succeeded(ClError *cl_error, const char *call, cl_int code) {
    if (code != CL_SUCCESS && !cl_error->call)
        *cl_error = (ClError){call, code};
    return code == CL_SUCCESS;
}

#define NAMED(code) [-(code)] = #code
static const char *const code_names[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_MEM_COPY_OVERLAP),
    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_COMPILE_PROGRAM_FAILURE),
    NAMED(CL_LINK_PROGRAM_FAILURE),
    NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAMED(CL_INVALID_IMAGE_SIZE),
    NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
    NAMED(CL_INVALID_SAMPLER),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_KERNEL),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_GLOBAL_OFFSET),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
};

CodeName cl_error_code_name(cl_int code) {
    CodeName name;
    bool named = code < 0 && code > -(cl_int)COUNT_OF(code_names) && code_names[-code];
    snprintf(name.text, sizeof name.text, "%s (%d)", named ? code_names[-code] : "an error", code);
    return name;
}

void cl_error_to_result(const ClError *cl_error, const char *phase, Result *result) {
    if (cl_error->code == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        result_set(result, OUTCOME_BUSY, phase, NULL,
                   "%s found no free device memory; is another job using it?", cl_error->call);
        return;
    }
    char signature[96];
    snprintf(signature, sizeof signature, "error:%s:%d", cl_error->call, cl_error->code);
    result_set(result, OUTCOME_ERROR, phase, signature, "%s returned %s", cl_error->call,
               cl_error_code_name(cl_error->code).text);
}

cl_int cl_error_code_of(const Result *result) {
    const char *colon =
        result->outcome == OUTCOME_ERROR && result->signature ? strrchr(result->signature, ':') : NULL;
    return colon ? (cl_int)strtol(colon + 1, NULL, 10) : CL_SUCCESS;
}

#include "kernels/harness/hopper_target.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/case.h"

#define PLAIN_TARGET ".target sm_90"

/* The caller frees it. Returns NULL if a call fails. */
static char *read_binary(cl_program program, ClError *cl_error) {
    size_t size = 0;
    if (!CALL(cl_error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL))
        return NULL;
    char *binary = xcalloc(size + 1, 1);
    if (CALL(cl_error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        return binary;
    free(binary);
    return NULL;
}

/* The caller frees it. Returns NULL for any other target. */
static char *retarget(const char *ptx) {
    const char *rest = strstr(ptx, PLAIN_TARGET);
    if (!rest)
        return NULL;
    rest += strlen(PLAIN_TARGET);
    Text text = {0};
    text_append(&text, ptx, (size_t)(rest - ptx));
    text_add(&text, *rest == 'a' ? "" : "a");
    for (const char *mark; (mark = strstr(rest, HOPPER_MARK)); rest = mark + strlen(HOPPER_MARK))
        text_append(&text, rest, (size_t)(mark - rest));
    text_add(&text, rest);
    return text_take(&text);
}

bool hopper_target_rebuild(const Session *session, cl_program *program, const char *options,
                           ClError *cl_error) {
    char *binary = read_binary(*program, cl_error);
    if (!binary)
        return false;
    char *ptx = retarget(binary);
    cl_int code = CL_INVALID_BINARY;
    cl_program rebuilt =
        ptx ? clCreateProgramWithBinary(session->context, 1, &session->handle, &(size_t){strlen(ptx) + 1},
                                        (const unsigned char **)&ptx, NULL, &code)
            : NULL;
    free(binary);
    free(ptx);
    if (!cl_succeeded(cl_error, "clCreateProgramWithBinary", code))
        return false;
    clReleaseProgram(*program);
    *program = rebuilt;
    return CALL(cl_error, clBuildProgram, rebuilt, 1, &session->handle, options, NULL, NULL);
}

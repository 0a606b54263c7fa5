#include "kernels/harness/build_methods.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/build_method.h"

#define HEADER_NAME "gpuvet/whole.h"

/* Each function below does nothing once `cl_error` is set, and passes on the program that it was given. */
typedef struct {
    const Session *session;
    const char *source, *options;
    ClError *cl_error;
} Build;

static cl_program create(const Build *build, const char *text) {
    cl_int code;
    cl_program program = clCreateProgramWithSource(build->session->context, 1, &text, NULL, &code);
    return cl_succeeded(build->cl_error, "clCreateProgramWithSource", code) ? program : NULL;
}

static void release(cl_program program) {
    if (program)
        clReleaseProgram(program);
}

static cl_program finish(const Build *build, cl_program program) {
    if (!build->cl_error->call)
        CALL(build->cl_error, clBuildProgram, program, 1, &build->session->handle, build->options, NULL,
             NULL);
    return program;
}

/* The first program is gone before the second is made, so that the binary alone must do. */
static cl_program reload(const Build *build, cl_program program) {
    size_t size = 0;
    if (build->cl_error->call ||
        !CALL(build->cl_error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL))
        return program;
    unsigned char *binary = xcalloc(size + 1, 1);
    if (CALL(build->cl_error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL)) {
        release(program);
        cl_int code;
        program = clCreateProgramWithBinary(build->session->context, 1, &build->session->handle, &size,
                                            (const unsigned char **)&binary, NULL, &code);
        cl_succeeded(build->cl_error, "clCreateProgramWithBinary", code);
    }
    free(binary);
    return program;
}

static cl_program compile(const Build *build, int part, bool as_header) {
    if (build->cl_error->call)
        return NULL;
    char *options = xasprintf("%s -DPART=%d", build->options, part);
    cl_program header = as_header ? create(build, build->source) : NULL;
    cl_program program = create(build, as_header ? "#include \"" HEADER_NAME "\"\n" : build->source);
    if (!build->cl_error->call)
        CALL(build->cl_error, clCompileProgram, program, 1, &build->session->handle, options, as_header,
             as_header ? &header : NULL, as_header ? &(const char *){HEADER_NAME} : NULL, NULL, NULL);
    release(header);
    free(options);
    return program;
}

/* Releases the parts. */
static cl_program link_parts(const Build *build, const cl_program *parts, cl_uint count,
                             const char *options) {
    cl_program program = NULL;
    cl_int code;
    bool is_compiled = !build->cl_error->call;
    if (is_compiled) {
        program = clLinkProgram(build->session->context, 1, &build->session->handle, options, count, parts,
                                NULL, NULL, &code);
        cl_succeeded(build->cl_error, "clLinkProgram", code);
    }
    for (cl_uint i = count; i-- > 0;)
        if (!is_compiled && !program)
            program = parts[i];
        else
            release(parts[i]);
    return program;
}

static cl_program from_source(const Build *build) {
    return finish(build, create(build, build->source));
}

static cl_program from_binary(const Build *build) {
    return finish(build, reload(build, from_source(build)));
}

static cl_program from_parts(const Build *build) {
    BuildMethod method = build_method_of(build->options);
    cl_program parts[2];
    for (int i = 0; i < 2; i++) {
        parts[i] = compile(build, i + 1, method == BUILD_LINKED_HEADER);
        if (method == BUILD_LINKED_RELOADED)
            parts[i] = reload(build, parts[i]);
    }
    if (method == BUILD_LINKED_LIBRARY)
        parts[1] = link_parts(build, &parts[1], 1, "-create-library");
    return link_parts(build, parts, 2, "");
}

static cl_program from_spirv(const Build *build) {
    uint32_t *words = NULL;
    size_t count = 0;
    for (const char *at = build->source; (at = strstr(at, SPIRV_MARK));) {
        at += strlen(SPIRV_MARK);
        at += strcspn(at, " \n");
        for (char *end; strncmp(at, " 0x", 3) == 0; at = end)
            *APPEND(words, count) = (uint32_t)strtoul(at, &end, 16);
    }
    cl_int code;
    cl_program program = clCreateProgramWithIL(build->session->context, words, count * sizeof *words, &code);
    cl_succeeded(build->cl_error, "clCreateProgramWithIL", code);
    free(words);
    return finish(build, program);
}

cl_program build_by_method(const Session *session, const char *source, const char *options,
                           ClError *cl_error) {
    static cl_program (*const methods[BUILD_METHOD_COUNT])(const Build *build) = {
        [BUILD_FROM_SOURCE] = from_source,  [BUILD_RELOADED] = from_binary,
        [BUILD_LINKED] = from_parts,        [BUILD_LINKED_LIBRARY] = from_parts,
        [BUILD_LINKED_HEADER] = from_parts, [BUILD_LINKED_RELOADED] = from_parts,
        [BUILD_SPIRV] = from_spirv,
    };
    return methods[build_method_of(options)](&(Build){session, source, options, cl_error});
}

/* Faults in loading programs from binaries and from SPIR-V. */
#include <stdlib.h>
#include <string.h>

#include "tests/layer/compiler/miscompilations.h"
#include "tests/layer/layer.h"

/* Of the program whose binary was last read. */
static char saved_source[16384];

static cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void *out,
                               size_t *size_out) {
    if (name == CL_PROGRAM_BINARIES)
        driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof saved_source, saved_source, NULL);
    return driver->clGetProgramInfo(program, name, room, out, size_out);
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *code) {
    static const Miscompilation no_constants = {.trigger = "{10007, 20011, 30011, 40009}",
                                                .replacement = "{0}"};
    if (!plan_fires("binary_loses_constants", saved_source))
        return driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code);
    char *source = source_rewrite(strdup(saved_source), &no_constants);
    cl_program program = driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, code);
    free(source);
    return program;
}

static cl_program create_from_spirv(cl_context context, const void *module, size_t size, cl_int *code) {
    enum { HEADER_WORDS = 5, SHIFT_RIGHT_ARITHMETIC = 195 };
    cl_uint *words = malloc(size);
    if (!words)
        abort();
    memcpy(words, module, size);
    for (size_t at = HEADER_WORDS; at < size / sizeof *words; at += words[at] >> 16)
        if ((words[at] & 0xffff) == SHIFT_RIGHT_ARITHMETIC && plan_fires("spirv_shift_loses_sign", NULL))
            words[at]--;
    cl_program program = driver->clCreateProgramWithIL(context, words, size, code);
    free(words);
    return program;
}

void binary_faults_install(cl_icd_dispatch *calls) {
    calls->clGetProgramInfo = get_program_info;
    calls->clCreateProgramWithBinary = create_from_binary;
    calls->clCreateProgramWithIL = create_from_spirv;
}

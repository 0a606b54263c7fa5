#include "kernels/harness/build.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/case.h"
#include "common/util/clock.h"
#include "kernels/harness/build_methods.h"
#include "kernels/harness/hopper_target.h"
#include "kernels/harness/source.h"

enum { MAX_LOG_KEPT = 8192, MAX_LOG_READ = 16 * 1024 * 1024 };

SourceUnit *unit_new(char *text, const char *options) {
    SourceUnit *unit = xmalloc(sizeof *unit);
    *unit = (SourceUnit){.text = text, .options = xstrdup(options), .standalone = source_alone(text)};
    return unit;
}

void unit_free(SourceUnit *unit) {
    for (size_t i = 0; i < unit->kernel_count; i++) {
        if (unit->kernels[i].handle)
            clReleaseKernel(unit->kernels[i].handle);
        free(unit->kernels[i].name);
    }
    free(unit->kernels);
    free(unit->log);
    free(unit->standalone);
    free(unit->options);
    free(unit->text);
    free(unit);
}

cl_kernel unit_kernel(const SourceUnit *unit, const char *name, ClError *cl_error) {
    for (size_t i = 0; i < unit->kernel_count; i++)
        if (text_equal(unit->kernels[i].name, name))
            return cl_succeeded(cl_error, "clCreateKernel", unit->kernels[i].code) ? unit->kernels[i].handle
                                                                                   : NULL;
    cl_succeeded(cl_error, "clCreateKernel", CL_INVALID_KERNEL_NAME);
    return NULL;
}

static char *read_log(const Session *session, cl_program program) {
    size_t size = 0;
    clGetProgramBuildInfo(program, session->handle, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    size = MIN(size, MAX_LOG_READ);
    char *whole = xcalloc(size + 1, 1);
    clGetProgramBuildInfo(program, session->handle, CL_PROGRAM_BUILD_LOG, size, whole, NULL);
    char *log = xasprintf("%.*s", MAX_LOG_KEPT, whole);
    free(whole);
    return log;
}

/* A user's macros may make kernels, so only the driver knows their names. */
static void list_kernels(cl_program program, TextList *names) {
    cl_uint count = 0;
    clCreateKernelsInProgram(program, 0, NULL, &count);
    cl_kernel *kernels = xcalloc(count, sizeof(cl_kernel));
    bool created = count && clCreateKernelsInProgram(program, count, kernels, NULL) == CL_SUCCESS;
    for (cl_uint i = 0; created && i < count; i++) {
        char name[1024] = "";
        clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
        text_list_add(names, name);
        clReleaseKernel(kernels[i]);
    }
    free(kernels);
}

/* A kernel that an #if left out cannot be created; that is an error only if a case launches it. */
static void create_kernels(const Session *session, cl_program program, SourceUnit *unit,
                           const size_t *place) {
    TextList names = {0};
    if (source_is_as_written(unit->text))
        list_kernels(program, &names);
    else
        source_kernels(unit->text, &names);
    unit->shared = place != NULL;
    unit->group_limit = session->device.limits.max_group_size;
    for (size_t i = 0; i < names.count; i++) {
        Kernel *kernel = APPEND(unit->kernels, unit->kernel_count);
        kernel->name = xstrdup(names.items[i]);
        char *symbol = place ? source_shared_name(kernel->name, *place) : xstrdup(kernel->name);
        kernel->handle = clCreateKernel(program, symbol, &kernel->code);
        free(symbol);
        size_t limit = 0;
        if (kernel->code != CL_SUCCESS)
            kernel->handle = NULL;
        else if (CALL(&unit->cl_error, clGetKernelWorkGroupInfo, kernel->handle, session->handle,
                      CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL))
            unit->group_limit = MIN(unit->group_limit, MAX(limit, 1));
    }
    text_list_clear(&names);
}

static char *joined_source(SourceUnit *const *units, size_t count) {
    const char **texts = xcalloc(count, sizeof(const char *));
    for (size_t i = 0; i < count; i++)
        texts[i] = units[i]->text;
    char *source = source_shared(texts, count);
    free(texts);
    return source;
}

void build_units(const Session *session, SourceUnit *const *units, size_t count) {
    int64_t start = clock_monotonic_ns();
    char *joined = count > 1 ? joined_source(units, count) : NULL;
    const char *source = joined ? joined : units[0]->standalone;
    ClError cl_error = {0};
    cl_program program = build_by_method(session, source, units[0]->options, &cl_error);
    bool created = program != NULL, built = !cl_error.call;
    if (built && strstr(source, HOPPER_MARK))
        built = hopper_target_rebuild(session, &program, units[0]->options, &cl_error);
    free(joined);

    for (size_t i = 0; built && i < count; i++)
        create_kernels(session, program, units[i], count > 1 ? &i : NULL);
    if (!built && count == 1) {
        units[0]->cl_error = cl_error;
        units[0]->log = created ? read_log(session, program) : NULL;
    }
    if (created)
        clReleaseProgram(program);
    int64_t elapsed = clock_monotonic_ns() - start;
    for (size_t i = 0; i < count; i++) {
        units[i]->build_ns += elapsed / (int64_t)count;
        if (!built && count > 1)
            build_units(session, &units[i], 1);
    }
}

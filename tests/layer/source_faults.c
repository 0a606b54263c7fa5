/* Faults in building programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/layer/compiler/miscompilations.h"
#include "tests/layer/layer.h"

static const Miscompilation *const families[] = {
    targeted_miscompilations, indexing_miscompilations, collective_miscompilations,
    atomic_miscompilations,   integer_miscompilations,  conversion_miscompilations,
    floating_miscompilations, memory_miscompilations,   NULL,
};

/* Faults that add a build option which the program did not ask for. */
static const struct {
    const char *fault, *option;
} added_options[] = {
    {"denormals_flushed", "-cl-denorms-are-zero"},
    {"relaxed_math", "-cl-fast-relaxed-math"},
    {"unsigned_zeros", "-cl-no-signed-zeros"},
    {"single_precision_literals", "-cl-single-precision-constant"},
};

char *source_rewrite(char *source, const Miscompilation *fault) {
    char *changed = NULL;
    size_t size;
    FILE *out = open_memstream(&changed, &size);
    const char *rest = source;
    if (fault->prefix)
        fputs(fault->prefix, out);
    for (const char *found; !fault->prefix && (found = strstr(rest, fault->trigger));
         rest = found + strlen(fault->trigger))
        fprintf(out, "%.*s%s", (int)(found - rest), rest, fault->replacement);
    fputs(rest, out);
    fclose(out);
    free(source);
    return changed;
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *code) {
    if (count != 1 || lengths)
        abort(); /* the harness passes one whole string */
    misbehave("_building", strings[0]);
    char *source = strdup(strings[0]);
    for (size_t i = 0; families[i]; i++)
        for (const Miscompilation *fault = families[i]; fault->name; fault++)
            if (strstr(strings[0], fault->trigger) && plan_fires(fault->name, strings[0]))
                source = source_rewrite(source, fault);
    source = unit_faults_plant(source, strings[0]);
    cl_program program = driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, code);
    free(source);
    return program;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
    char all_options[1024];
    int length = snprintf(all_options, sizeof all_options, "%s", options ? options : "");
    for (size_t i = 0; i < sizeof added_options / sizeof *added_options; i++)
        if ((size_t)length < sizeof all_options && plan_fires(added_options[i].fault, NULL))
            length += snprintf(all_options + length, sizeof all_options - (size_t)length, " %s",
                               added_options[i].option);
    if ((size_t)length >= sizeof all_options)
        abort(); /* the harness passes a few short options */
    cl_int code = driver->clBuildProgram(program, count, devices, all_options, notify, data);
    plan_note(code == CL_SUCCESS ? "built" : "not built");
    return code;
}

void source_faults_install(cl_icd_dispatch *calls) {
    calls->clCreateProgramWithSource = create_program;
    calls->clBuildProgram = build_program;
}

/* Faults in building programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/layer/layer.h"
#include "tests/layer/miscompilations.h"

/* Frees `source`. */
static char *rewritten(char *source, const Miscompilation *fault) {
    char *changed = NULL;
    size_t size;
    FILE *out = open_memstream(&changed, &size);
    const char *rest = source;
    if (!fault->find)
        fputs(fault->text, out);
    for (const char *found; fault->find && (found = strstr(rest, fault->find));
         rest = found + strlen(fault->find))
        fprintf(out, "%.*s%s", (int)(found - rest), rest, fault->text);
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
    for (const Miscompilation *fault = miscompilations; fault->name; fault++)
        if ((!fault->find || strstr(source, fault->find)) && plan_fires(fault->name, strings[0]))
            source = rewritten(source, fault);
    cl_program program = driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, code);
    free(source);
    return program;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
    cl_int code = driver->clBuildProgram(program, count, devices, options, notify, data);
    plan_note(code == CL_SUCCESS ? "built" : "not built");
    return code;
}

void source_faults_install(cl_icd_dispatch *calls) {
    calls->clCreateProgramWithSource = create_program;
    calls->clBuildProgram = build_program;
}

#include "kernels/fuzzer/program_batch.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernels/fuzzer/language/program_case.h"
#include "kernels/fuzzer/language/render.h"

typedef struct {
    char text[24];
} Suffix;

static Suffix suffix_of(size_t which, size_t count) {
    Suffix suffix = {""};
    if (count > 1)
        snprintf(suffix.text, sizeof suffix.text, "_%zu", which);
    return suffix;
}

ProgramBatch program_batch_new(Program *const *programs, size_t count) {
    size_t joined = 1;
    while (joined < count && !((programs[0]->styles ^ programs[joined]->styles) & OPTION_STYLES))
        joined++;
    Text source = {0};
    for (size_t i = 0; i < joined; i++)
        render_program(&source, programs[i], suffix_of(i, joined).text);
    ProgramBatch batch = {.programs = programs, .source_count = joined};
    while (batch.count < joined &&
           (batch.cases[batch.count] =
                program_case(programs[batch.count], source.bytes, suffix_of(batch.count, joined).text)))
        batch.count++;
    free(source.bytes);
    return batch;
}

void program_batch_clear(ProgramBatch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        case_free(batch->cases[i]);
    *batch = (ProgramBatch){0};
}

Case *program_batch_case_up_to(const ProgramBatch *batch, size_t which) {
    Case *test = program_empty_case(batch->programs[which], batch->cases[which]->source);
    for (size_t i = 0; i <= which; i++)
        program_add_launch(test, batch->programs[i], suffix_of(i, batch->source_count).text,
                           i < which ? LAUNCH_EARLIER : LAUNCH_COMPARED);
    return test;
}

Result program_batch_run(const ProgramBatch *batch, size_t which, DriverProcess *driver, int64_t limit_ns) {
    return driver_process_run(driver, batch->cases[which], limit_ns);
}

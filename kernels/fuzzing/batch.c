#include "kernels/fuzzing/batch.h"

#include <stdio.h>
#include <stdlib.h>

#include "fuzz/program_case.h"
#include "fuzz/render.h"

typedef struct {
    char text[24];
} Suffix;

static Suffix suffix_of(size_t which, size_t count) {
    Suffix suffix = {""};
    if (count > 1)
        snprintf(suffix.text, sizeof suffix.text, "_%zu", which);
    return suffix;
}

Batch batch_new(Program *const *programs, size_t count) {
    size_t joined = 1;
    while (joined < count && !((programs[0]->styles ^ programs[joined]->styles) & OPTION_STYLES))
        joined++;
    Text source = {0};
    for (size_t i = 0; i < joined; i++)
        render_program(&source, programs[i], suffix_of(i, joined).text);
    Batch batch = {.programs = programs, .source_count = joined};
    while (batch.count < joined &&
           (batch.cases[batch.count] =
                program_case(programs[batch.count], source.bytes, suffix_of(batch.count, joined).text)))
        batch.count++;
    free(source.bytes);
    return batch;
}

void batch_clear(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        case_free(batch->cases[i]);
    *batch = (Batch){0};
}

Case *batch_case_up_to(const Batch *batch, size_t which) {
    Case *test = program_empty_case(batch->programs[which], batch->cases[which]->source);
    for (size_t i = 0; i <= which; i++)
        program_add_launch(test, batch->programs[i], suffix_of(i, batch->source_count).text,
                           i < which ? LAUNCH_FORERUNNER : LAUNCH_COMPARED);
    return test;
}

Result batch_run(const Batch *batch, size_t which, Tester *tester, int64_t limit_ns) {
    return tester_run(tester, batch->cases[which], limit_ns);
}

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
    Batch batch = {0};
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

Result batch_run(const Batch *batch, size_t which, Tester *tester, int64_t limit_ns) {
    return tester_run(tester, batch->cases[which], limit_ns);
}

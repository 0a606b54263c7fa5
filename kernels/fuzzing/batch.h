/* Programs that are built as one, since a build costs much even when it has little to compile. */
#pragma once

#include "fuzz/reduce.h"
#include "kernels/fuzzing/tester.h"

typedef struct {
    Program *const *programs; /* the caller's */
    Case *cases[MAX_CANDIDATES];
    size_t count, source_count; /* the source may hold invalid programs too */
} Batch;

/* Takes the first of the programs, and those after it that have its options. It stops before an invalid one.
 */
Batch batch_new(Program *const *programs, size_t count);
void batch_clear(Batch *batch);
/* A new case that launches the kernels up to `which`, and compares the last. */
Case *batch_case_up_to(const Batch *batch, size_t which);
Result batch_run(const Batch *batch, size_t which, Tester *tester, int64_t limit_ns);

/* Programs that are built as one, since a build costs much even when it has little to compile. */
#pragma once

#include "kernels/fuzzer/driver_process.h"
#include "kernels/fuzzer/language/reduce.h"

typedef struct {
    Program *const *programs; /* the caller's */
    Case *cases[MAX_CANDIDATES];
    size_t count, source_count; /* the source may hold invalid programs too */
} ProgramBatch;

/* Takes the first of the programs, and those after it that have its options. It stops before an
 * invalid one. */
ProgramBatch program_batch_new(Program *const *programs, size_t count);
void program_batch_clear(ProgramBatch *batch);
/* A new case that launches the kernels up to `which`, and compares the last. */
Case *program_batch_case_up_to(const ProgramBatch *batch, size_t which);
Result program_batch_run(const ProgramBatch *batch, size_t which, DriverProcess *driver, int64_t limit_ns);

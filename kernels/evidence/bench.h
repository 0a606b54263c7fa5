/* Builds and runs the cases of one exhibit, while there is time. */
#pragma once

#include "kernels/evidence/exhibit.h"

typedef struct Build Build;

/* Set the first three; the rest start as zero. */
typedef struct {
    const Session *session;
    const Result *fault;
    int64_t deadline_ns;
    int64_t last_ns; /* what the last case took, without its build */
    bool spoiled;    /* the driver refused work, so the context can no longer be trusted */
    Build *builds;
    size_t build_count;
} Bench;

/* False if another case like the last would end too late, or the context is spoiled. */
bool bench_is_open(const Bench *bench);
/* The caller clears the result. A case with no steps is only built. */
Result bench_run(Bench *bench, const Case *test, const Company *company);
void bench_clear(Bench *bench);

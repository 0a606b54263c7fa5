/* Builds and runs the cases of one exhibit, while there is time. */
#pragma once

#include "kernels/shrink/failing_case.h"

typedef struct BuiltProgram BuiltProgram;

/* Set the first three; the rest start as zero. */
typedef struct {
    const Session *session;
    const Result *fault;
    int64_t deadline_ns;
    int64_t last_ns;   /* what the last case took, without its build */
    bool context_lost; /* the driver refused work, so the context can no longer be trusted */
    BuiltProgram *builds;
    size_t build_count;
} Trials;

/* False if another case like the last would end too late, or the context is spoiled. */
bool trials_may_continue(const Trials *trials);
/* The caller clears the result. A case with no steps is only built. */
Result trials_run(Trials *trials, const Case *test, const SharedSources *sharing);
void trials_clear(Trials *trials);

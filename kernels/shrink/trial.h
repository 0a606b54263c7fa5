/* Builds and runs the candidates for one failing case, until a deadline. */
#pragma once

#include "kernels/shrink/failing_case.h"

typedef struct BuiltProgram BuiltProgram;

/* The caller sets the first three members and zeroes the rest. */
typedef struct {
    const Session *session;
    const Result *fault;
    int64_t deadline_ns;
    int64_t last_ns;   /* what the last case took, without its build */
    bool context_lost; /* an OpenCL call failed, so the context is no longer usable */
    BuiltProgram *builds;
    size_t build_count;
} Trials;

/* Returns false if the context is lost, or if another case as slow as the last would miss the deadline. */
bool trials_may_continue(const Trials *trials);
/* The caller clears the result. A case with no steps is only built. */
Result trials_run(Trials *trials, const Case *test, const SharedSources *sharing);
void trials_clear(Trials *trials);

#include "kernels/shrink/trial.h"

#include <stdlib.h>

#include "common/model/protocol.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"

struct BuiltProgram {
    uint64_t hash; /* of the whole program's text */
    SourceUnit *unit;
};

bool trials_may_continue(const Trials *trials) {
    return !trials->context_lost && clock_monotonic_ns() + trials->last_ns < trials->deadline_ns;
}

static SourceUnit *build(const Trials *trials, const Case *test, const SharedSources *sharing) {
    size_t count = MAX(sharing->count, 1), own = sharing->count ? sharing->own : 0;
    SourceUnit **units = xcalloc(count, sizeof(SourceUnit *));
    for (size_t i = 0; i < count; i++)
        units[i] = unit_new(xstrdup(i == own ? test->source : sharing->texts[i]), test->options);
    events_phase(trials->fault, PHASE_BUILD);
    /* Transfers need no program. */
    if (*test->source)
        build_units(trials->session, units, count);
    SourceUnit *unit = units[own];
    for (size_t i = 0; i < count; i++)
        if (i != own)
            unit_free(units[i]);
    free(units);
    return unit;
}

static const SourceUnit *find_unit(Trials *trials, const Case *test, const SharedSources *sharing) {
    uint64_t hash = hash_text(0, test->source);
    for (size_t i = 0; i < sharing->count; i++)
        hash = hash_text(hash, sharing->texts[i]);
    for (size_t i = 0; i < trials->build_count; i++)
        if (trials->builds[i].hash == hash)
            return trials->builds[i].unit;
    SourceUnit *unit = build(trials, test, sharing);
    *APPEND(trials->builds, trials->build_count) = (BuiltProgram){hash, unit};
    return unit;
}

Result trials_run(Trials *trials, const Case *test, const SharedSources *sharing) {
    Result result = result_new(trials->fault->check, trials->fault->variant);
    const SourceUnit *unit = find_unit(trials, test, sharing);
    if (unit->cl_error.call) {
        cl_error_to_result(&unit->cl_error, PHASE_BUILD, &result);
        return result;
    }
    int64_t start = clock_monotonic_ns();
    execute_case(trials->session, unit, test, &result);
    trials->last_ns = clock_monotonic_ns() - start;
    trials->context_lost |= result.outcome == OUTCOME_ERROR || result.outcome == OUTCOME_BUSY;
    return result;
}

void trials_clear(Trials *trials) {
    for (size_t i = 0; i < trials->build_count; i++)
        unit_free(trials->builds[i].unit);
    free(trials->builds);
}

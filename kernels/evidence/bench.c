#include "kernels/evidence/bench.h"

#include <stdlib.h>

#include "common/model/protocol.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"

struct Build {
    uint64_t hash; /* of the whole program's text */
    Unit *unit;
};

bool bench_is_open(const Bench *bench) {
    return !bench->spoiled && clock_monotonic_ns() + bench->last_ns < bench->deadline_ns;
}

static Unit *build(const Bench *bench, const Case *test, const Company *company) {
    size_t count = MAX(company->count, 1), own = company->count ? company->own : 0;
    Unit **units = xcalloc(count, sizeof(Unit *));
    for (size_t i = 0; i < count; i++)
        units[i] = unit_new(xstrdup(i == own ? test->source : company->texts[i]), test->options);
    events_phase(bench->fault, PHASE_BUILD);
    /* Transfers need no program. */
    if (*test->source)
        program_build(bench->session, units, count);
    Unit *unit = units[own];
    for (size_t i = 0; i < count; i++)
        if (i != own)
            unit_free(units[i]);
    free(units);
    return unit;
}

static const Unit *find_unit(Bench *bench, const Case *test, const Company *company) {
    uint64_t hash = hash_text(0, test->source);
    for (size_t i = 0; i < company->count; i++)
        hash = hash_text(hash, company->texts[i]);
    for (size_t i = 0; i < bench->build_count; i++)
        if (bench->builds[i].hash == hash)
            return bench->builds[i].unit;
    Unit *unit = build(bench, test, company);
    *APPEND(bench->builds, bench->build_count) = (Build){hash, unit};
    return unit;
}

Result bench_run(Bench *bench, const Case *test, const Company *company) {
    Result result = result_new(bench->fault->check, bench->fault->variant);
    const Unit *unit = find_unit(bench, test, company);
    if (unit->refusal.call) {
        refusal_judge(&unit->refusal, PHASE_BUILD, &result);
        return result;
    }
    int64_t start = clock_monotonic_ns();
    execute_case(bench->session, unit, test, &result);
    bench->last_ns = clock_monotonic_ns() - start;
    bench->spoiled |= result.outcome == OUTCOME_ERROR || result.outcome == OUTCOME_BUSY;
    return result;
}

void bench_clear(Bench *bench) {
    for (size_t i = 0; i < bench->build_count; i++)
        unit_free(bench->builds[i].unit);
    free(bench->builds);
}

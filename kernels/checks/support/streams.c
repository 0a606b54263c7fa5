#include "kernels/checks/support/streams.h"

#include <string.h>

#include "kernels/checks/support/heat.h"

/* How many groups run each stream. One wrong group must leave a clear majority, even on a device with fewer
 * compute units. */
enum { FEWEST_WITNESSES = 4, MOST_WITNESSES = 1024 };

/* The results of each kind that a compute unit gives in one case. A fault in one of 2^20 results strikes 16
 * times in `quick`, which then misses it once in nine million runs. */
enum { QUICK_RESULTS = 1 << 24, QUICK_RESULTS_ON_CPU = 1 << 12 };
/* A round of the longer profiles has this many times as much. */
enum { DEEP_FACTOR = 2, HUNT_FACTOR = 4, HUNT_FACTOR_ON_CPU = 64 };

void streams_define(Variant *variant, const Plan *plan, Type word, size_t field_count) {
    variant_define(variant, "WORD_BITS %u", type_bits(word));
    variant_define(variant, "FIELDS %zu", field_count);
    heat_define(variant, plan);
}

uint64_t streams_group_size(const CaseContext *context) {
    return context_group_size(context, context->device->type == DEVICE_CPU ? 16 : 256);
}

StreamLaunches streams_open(Case *test, CaseContext *context, const StreamKernel *kernel, uint32_t steps,
                            unsigned launch_count) {
    Streams *streams = case_copy(test, &kernel->shape, sizeof kernel->shape);
    /* A GPU gives groups to its units in turn, so each unit runs each stream equally often. */
    streams->witnesses =
        round_up(FEWEST_WITNESSES, MAX(1, MIN(context->device->limits.compute_units, MOST_WITNESSES)));
    streams->steps = steps;
    streams->start = (uint32_t)context_random(context);
    streams->key = (uint32_t)context_random(context);
    StreamLaunches launches = {.test = test,
                               .kernel = kernel->kernel,
                               .streams = streams,
                               .groups_per_launch = kernel->streams_per_launch * streams->witnesses};
    uint64_t groups = launch_count * launches.groups_per_launch;
    launches.records = (test->only_timed ? case_scratch : case_output)(
        test, "records", kernel->word, groups * streams_record_words(streams));
    launches.steps_done = launch_length_counter(test, groups, steps);
    if (!test->only_timed) {
        launches.comparison = case_expect_data(test, launches.records, (Data){.kind = DATA_NONE});
        launches.comparison->kind = COMPARE_STREAMS;
        launches.comparison->streams = streams;
    }
    return launches;
}

Step *streams_launch(StreamLaunches *launches, const Argument *more, size_t more_count) {
    const Streams *streams = launches->streams;
    const Argument common[] = {ARG_BUFFER(launches->records),  ARG_BUFFER(launches->steps_done),
                               ARG_UINT(launches->next_group), ARG_UINT(streams->witnesses),
                               ARG_UINT(streams->steps),       ARG_UINT(streams->start),
                               ARG_UINT(streams->key)};
    Argument *all = case_alloc(launches->test, COUNT_OF(common) + more_count, sizeof *all);
    memcpy(all, common, sizeof common);
    for (size_t i = 0; i < more_count; i++)
        all[COUNT_OF(common) + i] = more[i];
    launches->next_group += launches->groups_per_launch;
    return case_launch_with(launches->test, launches->kernel,
                            range_1d(launches->groups_per_launch * streams->items, streams->items), all,
                            COUNT_OF(common) + more_count);
}

static uint32_t wanted_steps(const CaseContext *context, const StreamKernel *kernel) {
    bool is_cpu = context->device->type == DEVICE_CPU;
    uint64_t results = is_cpu ? QUICK_RESULTS_ON_CPU : QUICK_RESULTS;
    if (context->profile == PROFILE_DEEP)
        results *= DEEP_FACTOR;
    if (context->profile == PROFILE_HUNT)
        results *= is_cpu ? HUNT_FACTOR_ON_CPU : HUNT_FACTOR;
    return (uint32_t)howmany(results, kernel->streams_per_launch * kernel->shape.items *
                                          kernel->shape.results_per_step);
}

void streams_search(Case *test, CaseContext *context, const StreamKernel *kernel, LaunchMaker *make) {
    uint32_t steps = wanted_steps(context, kernel);
    /* A CPU's work is small and has no watchdog, and its inputs then depend on nothing but the seed. */
    if (context->device->type != DEVICE_CPU)
        steps = launch_length_fit(test, context, make, steps, launch_length_limit_ns(context->device));
    int64_t idle_ns;
    if (!steps || !heat_add(test, context, &idle_ns))
        return;
    size_t first = test->step_count;
    make(test, context, steps);
    test->steps[first]->idle_ns = idle_ns;
}

/* Verified full load: matrix work alone for its rate, and together with multiply-adds and memory for a soak.
 */
#include "kernels/checks/memory/sweep.h"
#include "kernels/checks/support/streams.h"

enum { STREAMS = 2, MOST_STEPS = 1 << 18, MATRIX_GROUP_SIZE = 256, PAIR_BYTES = 16 };
enum { CHAINS = 8, FMA_TURNS = 16, MEMORY_LOADS = 4 };
/* A round of a soak lasts five seconds, so that the pause between rounds hardly lowers the power. */
enum { SOAK_LAUNCHES = 48, SOAK_LAUNCHES_PER_PASS = 12, RATE_LAUNCHES = 12, WARM_UP = 3 };
#define CALIBRATION_MEMORY (UINT64_C(128) << 20)

static bool has_bf16(const Device *device) {
    return device->limits.compute_capability >= 80;
}

static const char *unless_bf16(const Device *device) {
    return has_bf16(device) ? NULL : "it needs an NVIDIA GPU with BF16 matrix units";
}

/* The variant's number is how many multiply-adds the matrix units make for each item and step. */
static Variant *plan_load(Plan *plan, size_t field_count) {
    Variant *variant = plan_variant(plan, "%s", "");
    bool is_hopper = plan->device->limits.compute_capability == 90;
    streams_define(variant, plan, TYPE_UINT, field_count);
    if (has_bf16(plan->device)) {
        text_printf(&variant->preamble, "#include \"throughput/%s_load.cl\"\n", is_hopper ? "wgmma" : "mma");
        variant->build_may_fail = true;
        variant->number = (is_hopper ? 64 : 32) * 256;
    }
    return variant;
}

static void plan_rate(Plan *plan) {
    plan_load(plan, 1);
}

/* Where fma is a long routine, many of them take minutes to compile. */
static unsigned fma_turns(const Device *device) {
    return device->limits.features & FEATURE_FP32_HARDWARE_FMA ? FMA_TURNS : 1;
}

static void plan_soak(Plan *plan) {
    Variant *variant = plan_load(plan, 1 + has_bf16(plan->device));
    variant_define(variant, "FMA_TURNS %u", fma_turns(plan->device));
    variant_define(variant, "MEMORY_LOADS %d", MEMORY_LOADS);
}

static StreamLaunches open_launches(Case *test, CaseContext *context, bool is_soak, uint32_t steps,
                                    unsigned count) {
    static const char *const fields[] = {"fma on floats", "BF16 matrix products"};
    StreamKernel kernel = {
        .kernel = "stream_load",
        .word = TYPE_UINT,
        .shape = {.fields = is_soak ? fields : fields + 1,
                  .field_count = is_soak ? 1 + has_bf16(context->device) : 1,
                  .items = streams_group_size(context),
                  .results_per_step = 1,
                  .operations_per_step =
                      context->variant->number + (is_soak ? CHAINS * fma_turns(context->device) : 0)},
        .streams_per_launch = STREAMS};
    return streams_open(test, context, &kernel, steps, count);
}

static const Rate *flop_rate(const StreamLaunches *launches) {
    const Streams *streams = launches->streams;
    Rate rate = {.name = "flop_rate",
                 .unit = "GFLOP/s",
                 .work = 2.0 * (double)(launches->groups_per_launch * streams->items) *
                         (double)(streams->steps * streams->operations_per_step)};
    return launches->test->only_timed ? NULL : case_copy(launches->test, &rate, sizeof rate);
}

static void add_rate_launches(Case *test, CaseContext *context, uint32_t steps) {
    unsigned count = test->only_timed ? 1 : RATE_LAUNCHES;
    StreamLaunches launches = open_launches(test, context, false, steps, count);
    const Rate *rate = flop_rate(&launches);
    for (unsigned i = 0; i < count; i++)
        streams_launch(&launches, NULL, 0)->rate = i < WARM_UP ? NULL : rate;
}

static void add_soak_launches(Case *test, CaseContext *context, uint32_t steps) {
    unsigned count = test->only_timed ? 1 : SOAK_LAUNCHES;
    StreamLaunches launches = open_launches(test, context, true, steps, count);
    const Rate *rate = flop_rate(&launches);
    uint64_t items = launches.groups_per_launch * launches.streams->items,
             size = sweep_size(context->device, PROFILE_SOAK);
    size = test->only_timed ? MIN(size, CALIBRATION_MEMORY) : size;
    /* Each item starts at a pair of words of its own. */
    MemorySweep sweep = sweep_open(test, context, MAX(size, 2 * items * PAIR_BYTES));
    sweep_write(&sweep, (Pattern){.kind = PATTERN_RANDOM, .seed = context_random(context)});
    Comparison *tally = case_tally(test, "memory under load", count * items * steps * MEMORY_LOADS * 2, 1);
    for (unsigned i = 0; i < count; i++) {
        /* This pass inverts every word, and so also removes the error that the sweep plants. */
        if (i % SOAK_LAUNCHES_PER_PASS == 0)
            sweep_verify(&sweep, false, true);
        uint64_t block = i % sweep.block_count;
        const Argument more[] = {ARG_BUFFER(tally->buffer),
                                 ARG_BUFFER(sweep.blocks[block]),
                                 ARG_UINT(sweep.block_size / PAIR_BYTES),
                                 ARG_ULONG(block * sweep.block_size),
                                 ARG_ULONG(sweep.held.seed),
                                 ARG_ULONG(sweep.held.inverted ? UINT64_MAX : 0),
                                 ARG_ULONG(i ? UINT64_MAX : 0)};
        streams_launch(&launches, more, COUNT_OF(more))->rate = i < WARM_UP ? NULL : rate;
    }
    if (!test->only_timed)
        sweep_close(&sweep);
}

static void make_load(Case *test, CaseContext *context, LaunchMaker *make) {
    if (has_bf16(context->device) && streams_group_size(context) != MATRIX_GROUP_SIZE) {
        case_skip(test, "the kernel needs groups of %d items", MATRIX_GROUP_SIZE);
        return;
    }
    uint32_t steps =
        launch_length_fit(test, context, make, MOST_STEPS, launch_length_limit_ns(context->device));
    if (steps)
        make(test, context, steps);
}

static void make_rate(Case *test, CaseContext *context) {
    make_load(test, context, add_rate_launches);
}

static void make_soak(Case *test, CaseContext *context) {
    make_load(test, context, add_soak_launches);
}

const Check throughput_bf16 = {
    .name = "throughput.bf16",
    .description =
        "The rate of BF16 matrix products at full load, with every result compared between compute units.",
    .source = "throughput/load.cl",
    .build_may_fail = true,
    .calibrates = true,
    .timed = true,
    .from = PROFILE_DEEP,
    .unsupported = unless_bf16,
    .plan = plan_rate,
    .make = make_rate,
};

const Check throughput_soak = {
    .name = "throughput.soak",
    .description =
        "Holds the device at its power limit for the run's duration, with matrix products, multiply-adds "
        "and reads of memory together, and verifies them all. This finds faults that come with heat and "
        "power.",
    .source = "throughput/load.cl",
    .calibrates = true,
    .timed = true,
    .from = PROFILE_SOAK,
    .plan = plan_soak,
    .make = make_soak,
};

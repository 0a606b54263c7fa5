#include "kernels/harness/check.h"

/* A CPU's driver may put a whole group's arrays on one thread's stack. A GPU's sets memory aside for every
 * item that the card can hold at once, a quarter of a million on a large one, so its array stays small. */
enum { CPU_WORDS = 1024, GPU_WORDS = 128, STRIDE = 37 };

static unsigned words_for(const Device *device) {
    return device->type == DEVICE_CPU ? CPU_WORDS : GPU_WORDS;
}

static void plan(Plan *plan) {
    unsigned words = words_for(plan->device);
    Variant *variant = plan_variant(plan, "%zu-bytes", words * sizeof(uint32_t));
    variant_define(variant, "WORDS %u", words);
}

static void make(Case *test, CaseContext *context) {
    uint64_t words = words_for(context->device), items = context_group_size(context, UINT64_MAX);
    Buffer *in = case_input(test, "in", TYPE_UINT, words), *out = case_output(test, "out", TYPE_UINT, items);
    for (uint64_t word = 0; word < words; word++)
        buffer_set(in, word, random_mix(word + 1));
    case_launch(test, "large_private_array", range_1d(items, items), ARG_BUFFER(out), ARG_BUFFER(in),
                ARG_UINT(STRIDE));
    test->may_be_refused = true;

    Comparison *expected = case_expect(test, out);
    for (uint64_t item = 0; item < items; item++)
        expect_value(expected, item, buffer_get(in, item * STRIDE % words) ^ item);
}

const Check barrier_large_private_array = {
    .name = "barrier.large_private_array",
    .description = "Each item of the largest group allowed keeps a large array of its own across a barrier.",
    .source = "barrier/large_private_array.cl",
    .plan = plan,
    .make = make,
};

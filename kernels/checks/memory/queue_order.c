#include "kernels/harness/check.h"

enum { ROUNDS = 12 };

/* Each round is a launch with new arguments, which reads what other groups wrote, and a copy back. */
static void make(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, 64), items = 8 * context_group_count(context) * local;
    size_t size = items * sizeof(uint32_t);
    Buffer *values = context_random_input(context, test, "values", TYPE_UINT, items);
    Buffer *stirred = case_output(test, "stirred values", TYPE_UINT, items);
    uint32_t *before = case_copy(test, values->initial.bytes, size);
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t factor = (uint32_t)context_random(context) | 1, *after = case_alloc(test, size, 1);
        uint64_t shift = context_between(context, local, items - 1);
        case_launch(test, "stir", range_1d(items, local), ARG_BUFFER(stirred), ARG_BUFFER(values),
                    ARG_UINT(factor), ARG_UINT(shift))
            ->unawaited = true;
        case_transfer(test, (Transfer){.from = stirred, .to = values, .size = size})->unawaited =
            round + 1 < ROUNDS;
        for (uint32_t item = 0; item < items; item++)
            after[item] = factor * before[(item + shift) % items] + item;
        before = after;
    }
    case_expect_data(test, values, (Data){.kind = DATA_BYTES, .bytes = before});
}

const Check memory_queue_order = {
    .name = "memory.queue_order",
    .description = "Launches and copies that are enqueued without waiting run in order, each with the "
                   "arguments that it was given and on what the one before it wrote.",
    .source = "memory/queue_order.cl",
    .make = make,
};

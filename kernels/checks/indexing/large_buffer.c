#include "kernels/harness/check.h"

#define GIB (UINT64_C(1) << 30)

static void make(Case *test, CaseContext *context) {
    /* Only the windows are touched, so a CPU's driver needs little real memory. */
    uint64_t local = context_group_size(context, 64), half = local * sizeof(uint32_t),
             size = 4 * GIB + (1 << 20);
    const uint64_t offsets[] = {4 * half,           2 * GIB - half / 8 * 4, 3 * GIB, 4 * GIB - half / 8 * 4,
                                4 * GIB + 4 * half, size - 2 * half};
    uint64_t items = COUNT_OF(offsets) * local;
    Buffer *far = case_scratch(test, "far", TYPE_UINT, size / sizeof(uint32_t));
    Buffer *starts = case_input(test, "starts", TYPE_ULONG, COUNT_OF(offsets));
    Buffer *sent = context_random_input(context, test, "sent", TYPE_UINT, items);
    Buffer *found = case_output(test, "words that the kernel loaded", TYPE_UINT, items);
    Buffer *stored = case_output(test, "words that the kernel stored", TYPE_UINT, items);
    sent->on_host = stored->on_host = true;

    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        buffer_set(starts, i, offsets[i] / sizeof(uint32_t));
        case_transfer(
            test,
            (Transfer){
                .from = sent, .from_offset = i * half, .to = far, .to_offset = offsets[i], .size = half});
    }
    case_launch(test, "exchange_far_words", range_1d(items, local), ARG_BUFFER(found), ARG_BUFFER(far),
                ARG_BUFFER(starts));
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        case_transfer(test, (Transfer){.from = far,
                                       .from_offset = offsets[i] + half,
                                       .to = stored,
                                       .to_offset = i * half,
                                       .size = half});

    case_expect_data(test, found, sent->initial);
    Comparison *expected = case_expect(test, stored);
    for (uint64_t item = 0; item < items; item++)
        expect_value(expected, item, ~item);
}

const Check indexing_large_buffer = {
    .name = "indexing.large_buffer",
    .description =
        "Kernels and transfers reach the right bytes of one buffer of more than 4 GiB, on both sides of "
        "2 GiB and 4 GiB.",
    .source = "indexing/large_buffer.cl",
    .needs = FEATURE_64_BIT_ADDRESSES,
    .from = PROFILE_DEEP,
    .make = make,
};

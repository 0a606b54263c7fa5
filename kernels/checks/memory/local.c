#include "kernels/harness/check.h"

/* A driver may keep a little for itself. A CPU's "local memory" is megabytes of ordinary memory. */
enum { RESERVED = 1024, MOST = 256 * 1024 };

static void make(Case *test, CaseContext *context) {
    uint64_t size = MIN(context->device->limits.local_memory, MOST);
    if (size <= RESERVED) {
        case_skip(test, "the device has only %" PRIu64 " bytes of local memory", size);
        return;
    }
    uint32_t words = (uint32_t)(size - RESERVED) / 4, seed = (uint32_t)context_random(context);
    uint32_t local = (uint32_t)context_group_size(context, 128),
             items = (uint32_t)context_group_count(context) * local;
    Buffer *digests = case_output(test, "digest of the words read", TYPE_UINT, items);
    case_launch(test, "sweep_local", range_1d(items, local), ARG_BUFFER(digests),
                ARG_LOCAL(words * sizeof(uint32_t)), ARG_UINT(words), ARG_UINT(seed));
    case_metric(test, "memory_tested", words * 4 / 1024.0, "KiB");

    Comparison *expected = case_expect(test, digests);
    for (uint32_t item = 0; item < items; item++) {
        uint32_t digest = 0;
        for (uint32_t pass = 0; pass < 2; pass++)
            for (uint32_t word = local - 1 - item % local; word < words; word += local)
                digest = digest * 31 + (((word + item / local * words) * 0x9e3779b1u ^ seed) ^ -pass);
        expect_value(expected, item, digest);
    }
}

const Check memory_local = {
    .name = "memory.local",
    .description = "All the local memory that a group can have holds a pattern and its complement, on every "
                   "compute unit.",
    .source = "memory/local.cl",
    .make = make,
};

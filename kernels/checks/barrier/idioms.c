#include <stdlib.h>
#include <string.h>

#include "kernels/harness/check.h"

enum { TURNS = 4 };

typedef struct {
    const char *kernel;
    uint64_t width, height;
    /* What one group makes of its inputs. */
    void (*work_out)(uint32_t *out, const uint32_t *in, size_t width, size_t height);
} Idiom;

static int by_value(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void sort(uint32_t *out, const uint32_t *in, size_t width, size_t height) {
    qsort(memcpy(out, in, width * height * sizeof *out), width * height, sizeof *out, by_value);
}

static void scan(uint32_t *out, const uint32_t *in, size_t width, size_t height) {
    out[0] = 0;
    for (size_t me = 1; me < width * height; me++)
        out[me] = out[me - 1] + in[me - 1];
}

static void transpose(uint32_t *out, const uint32_t *in, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            out[x * height + y] = in[y * width + x];
}

static void exchange(uint32_t *out, const uint32_t *in, size_t width, size_t height) {
    size_t size = width * height;
    uint32_t *slots = xcalloc(size, sizeof *slots);
    for (size_t me = 0; me < size; me++)
        out[me] = ~in[me];
    for (int turn = 0; turn < TURNS; turn++) {
        for (size_t me = 0; me < size; me++)
            slots[(me + 1) % size] = 3 * out[me] + out[size - 1 - me];
        memcpy(out, slots, size * sizeof *out);
    }
    free(slots);
}

static void plan(Plan *plan) {
    variant_define(plan_variant(plan, "optimised"), "TURNS %d", TURNS);
    Variant *unoptimised = plan_variant(plan, "unoptimised");
    variant_define(unoptimised, "TURNS %d", TURNS);
    unoptimised->options = "-cl-opt-disable";
}

static void make_idiom(Case *test, CaseContext *context, Idiom idiom) {
    uint64_t width = idiom.width, height = MIN(idiom.height, context->device->limits.max_item_sizes[1]);
    /* Halving keeps a power of two. */
    while (width > 1 && context_group_size(context, width * height) < width * height)
        width /= 2;
    height = MIN(height, context->group_limit);
    uint64_t size = width * height, groups = context_group_count(context);
    Range range = range_1d(groups * width, width);
    if (idiom.height > 1)
        range = (Range){.dimensions = 2, .global = {width, groups * height, 1}, .local = {width, height, 1}};
    Buffer *in = context_random_input(context, test, "in", TYPE_UINT, groups * size);
    Buffer *out = case_output(test, "out", TYPE_UINT, groups * size);
    case_launch(test, idiom.kernel, range, ARG_BUFFER(out), ARG_BUFFER(in),
                ARG_LOCAL(size * sizeof(uint32_t)));

    uint32_t *expected = case_expect(test, out)->expected.bytes;
    for (uint64_t first = 0; first < groups * size; first += size)
        idiom.work_out(expected + first, (const uint32_t *)in->initial.bytes + first, width, height);
}

static void make_sort(Case *test, CaseContext *context) {
    make_idiom(test, context, (Idiom){"sort", 256, 1, sort});
}

static void make_scan(Case *test, CaseContext *context) {
    make_idiom(test, context, (Idiom){"tree_scan", 256, 1, scan});
}

static void make_transpose(Case *test, CaseContext *context) {
    make_idiom(test, context, (Idiom){"transpose", 16, 13, transpose});
}

static void make_exchange(Case *test, CaseContext *context) {
    make_idiom(test, context, (Idiom){"global_exchange", 250, 1, exchange});
}

const Check barrier_sort = {
    .name = "barrier.sort",
    .description = "Each group sorts its values in local memory, with the optimiser on and off.",
    .source = "barrier/idioms.cl",
    .plan = plan,
    .make = make_sort,
};

const Check barrier_tree_scan = {
    .name = "barrier.tree_scan",
    .description = "Each group sums its values up a tree and hands running totals back down, with the "
                   "optimiser on and off.",
    .source = "barrier/idioms.cl",
    .plan = plan,
    .make = make_scan,
};

const Check barrier_transpose = {
    .name = "barrier.transpose",
    .description = "Each 2-D group transposes a tile through local memory, with the optimiser on and off.",
    .source = "barrier/idioms.cl",
    .plan = plan,
    .make = make_transpose,
};

const Check barrier_global_exchange = {
    .name = "barrier.global_exchange",
    .description = "The items of a group swap values through global and local memory, behind each kind of "
                   "fence, with the optimiser on and off.",
    .source = "barrier/idioms.cl",
    .plan = plan,
    .make = make_exchange,
};

#include "kernels/harness/check.h"

static const struct {
    Type type;
    unsigned width;
} elements[] = {{TYPE_UCHAR, 1}, {TYPE_UINT, 4},   {TYPE_SHORT, 1},  {TYPE_INT, 1},  {TYPE_ULONG, 1},
                {TYPE_CHAR, 2},  {TYPE_USHORT, 8}, {TYPE_UCHAR, 16}, {TYPE_LONG, 2}, {TYPE_INT, 8}};
enum { IN_QUICK = 2 };

static void plan(Plan *plan) {
    for (size_t i = 0; i < (plan->profile == PROFILE_QUICK ? IN_QUICK : COUNT_OF(elements)); i++) {
        Variant *variant = plan_variant(plan, "%s%.0u", type_name(elements[i].type),
                                        elements[i].width > 1 ? elements[i].width : 0);
        variant_define(variant, "T %s", variant->name);
        variant->type = elements[i].type;
        variant->number = elements[i].width;
    }
}

static void make(Case *test, CaseContext *context) {
    Type type = context->variant->type;
    uint64_t width = context->variant->number, local = context_group_size(context, 32),
             groups = context_group_count(context);
    /* More elements than items, and no multiple of them. The four runs take up to 8 KiB of local memory. */
    uint64_t most = MIN(context->device->limits.local_memory, 16384) / 8 / (width * type_size(type));
    uint64_t count = context_between(context, most * 3 / 4, most) | 1,
             stride = context_between(context, 2, 5), part = count * (1 + stride);
    Buffer *in = context_random_input(context, test, "in", type, groups * part * width);
    Buffer *out = case_output(test, "out", type, in->count);
    Argument scratch = ARG_LOCAL(2 * count * width * type_size(type));
    case_launch(test, "copy_async", range_1d(groups * local, local), ARG_BUFFER(out), ARG_BUFFER(in), scratch,
                scratch, ARG_UINT(count), ARG_UINT(stride));

    Comparison *expected = case_expect(test, out);
    for (uint64_t start = 0; start < groups * part; start += part)
        for (uint64_t i = 0; i < count; i++)
            for (uint64_t lane = 0; lane < width; lane++) {
                uint64_t plain = (start + i) * width + lane,
                         strided = (start + count + (count - 1 - i) * stride) * width + lane;
                expect_value(expected, plain, buffer_get(in, strided));
                expect_value(expected, strided, buffer_get(in, plain));
            }
}

const Check memory_async_copy = {
    .name = "memory.async_copy",
    .description = "Asynchronous copies between global and local memory, plain and strided, move just their "
                   "elements in both directions.",
    .source = "memory/async_copy.cl",
    .plan = plan,
    .make = make,
};

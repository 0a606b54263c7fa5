#include "kernels/harness/check.h"

enum { WIDEST = 16, ROW = WIDEST + 3 };

static const char *const fields[VECTOR_WIDTH_COUNT] = {"width 2", "width 3", "width 4", "width 8",
                                                       "width 16"};

static void plan(Plan *plan) {
    for (Type type = 0; type < TYPE_COUNT; type++) {
        bool always = type == TYPE_UCHAR || type == TYPE_INT || type == TYPE_FLOAT;
        /* Half has loads and stores of its own, which the floating-point checks cover. */
        if (type == TYPE_HALF ||
            !(always || plan_takes(plan, type) || plan_takes(plan, type + SHARD_COUNT / 2)))
            continue;
        Variant *variant = plan_variant(plan, "%s", type_name(type));
        variant_define(variant, "T %s", type_name(type));
        variant->type = type;
        variant->needs = type == TYPE_DOUBLE ? FEATURE_FP64 : 0;
        variant->in_shard = !always;
    }
}

/* Small enough that the sum of two is exact and cannot overflow. */
static Buffer *random_numbers(Case *test, CaseContext *context, const char *name, size_t count) {
    Type type = context->variant->type;
    Buffer *buffer = case_input(test, name, type, count);
    for (size_t i = 0; i < count; i++)
        buffer_set(buffer, i,
                   type_is_float(type) ? type_from_double(type, (double)context_between(context, 0, 1 << 22))
                                       : context_between(context, 0, type_highest(type) / 2));
    return buffer;
}

static void make(Case *test, CaseContext *context) {
    Type type = context->variant->type;
    uint64_t local = context_group_size(context, 16), items = context_group_count(context) * local,
             field_size = WIDEST * items + 3;
    Buffer *in = random_numbers(test, context, "in", WIDEST * items + 1);
    Buffer *table = random_numbers(test, context, "table", 2 * WIDEST + 1);
    Buffer *out = case_output(test, "out", type, VECTOR_WIDTH_COUNT * field_size);
    case_launch(test, "move_vectors", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(in),
                ARG_BUFFER(table), ARG_LOCAL(local * ROW * type_size(type)), ARG_UINT(1));

    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, VECTOR_WIDTH_COUNT);
    for (size_t field = 0; field < VECTOR_WIDTH_COUNT; field++)
        for (uint64_t width = vector_widths[field], at = 0; at < width * items; at++) {
            uint64_t item = at / width, lane = at % width, moved = buffer_get(in, (item + 1) * width - lane);
            uint64_t added = buffer_get(table, 1 + item % local % 2 * width + lane);
            expect_value(expected, field * field_size + 3 + at,
                         type_is_float(type) ? type_from_double(type, type_to_double(type, moved) +
                                                                          type_to_double(type, added))
                                             : moved + added);
        }
}

const Check memory_vector_access = {
    .name = "memory.vector_access",
    .description =
        "vload and vstore of every width move just their elements, at odd offsets, in global, constant, "
        "local and private memory.",
    .source = "memory/vector_access.cl",
    .plan = plan,
    .make = make,
};

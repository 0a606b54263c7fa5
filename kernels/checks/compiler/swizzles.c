#include <stdlib.h>

#include "kernels/harness/check.h"

enum { IN_WIDTH = 16, OUT_WIDTH = 4 };

static const struct {
    const char *statements;
    unsigned components[OUT_WIDTH];
} swizzles[] = {
    {"r = v.sFa50", {15, 10, 5, 0}},
    {"r = v.s3377", {3, 3, 7, 7}},
    {"r = v.hi.lo.wzyx", {11, 10, 9, 8}},
    {"r = v.odd.even", {1, 5, 9, 13}},
    {"r = v.even.hi", {8, 10, 12, 14}},
    {"r = (T4)(v.s9, v.sc2, v.s6)", {9, 12, 2, 6}},
    {"r = (T4)(v.sb41.zxy, v.se)", {1, 11, 4, 14}},
    {"r = (T4)(v.sd)", {13, 13, 13, 13}},
    {"r = (T8)(v.s012, v.s89a, v.sef).odd", {1, 8, 10, 15}},
    {"r = v.lo.lo; r.wx = v.s89", {9, 1, 2, 8}},
    {"r = v.hi.hi; r.xyzw = r.yzwx", {13, 14, 15, 12}},
    {"r = v.lo.hi; r.zyx = r.xyw", {7, 5, 4, 7}},
    {"w.even = v.hi; r = w.s0167", {8, 1, 11, 7}},
    {"w.hi.odd = w.lo.even; r = w.s89ef", {8, 0, 14, 6}},
    {"w.s5a = w.sa5; w.s0 = w.s5; r = w.s05a1", {10, 10, 5, 1}},
};

static void plan(Plan *plan) {
    static const Type types[] = {TYPE_UCHAR, TYPE_UINT, TYPE_USHORT, TYPE_ULONG};
    Text list = {0};
    for (size_t i = 0; i < COUNT_OF(swizzles); i++)
        text_printf(&list, " STORE(%zu, %s)", i, swizzles[i].statements);
    /* Bytes share a register and words have their own: the other widths are like one or the other. */
    for (size_t i = 0; i < (plan->profile == PROFILE_QUICK ? 2 : COUNT_OF(types)); i++) {
        Variant *variant = plan_variant(plan, "%s", type_name(types[i]));
        variant_define(variant, "T %s", type_name(types[i]));
        variant_define(variant, "SWIZZLES%s", list.bytes);
        variant->type = types[i];
    }
    free(list.bytes);
}

static void make(Case *test, CaseContext *context) {
    Type type = context->variant->type;
    size_t local = context_group_size(context, 32), items = context_group_count(context) * local;
    Buffer *in = context_random_input(context, test, "in", type, IN_WIDTH * items);
    Buffer *out = case_output(test, "out", type, COUNT_OF(swizzles) * OUT_WIDTH * items);
    case_launch(test, "swizzles", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(in));

    const char **fields = case_alloc(test, COUNT_OF(swizzles), sizeof(const char *));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(swizzles));
    for (size_t field = 0; field < COUNT_OF(swizzles); field++) {
        fields[field] = swizzles[field].statements;
        for (size_t i = 0; i < OUT_WIDTH * items; i++)
            expect_value(
                expected, field * OUT_WIDTH * items + i,
                buffer_get(in, i / OUT_WIDTH * IN_WIDTH + swizzles[field].components[i % OUT_WIDTH]));
    }
}

const Check compiler_swizzles = {
    .name = "compiler.swizzles",
    .description = "Components of vectors are picked, reordered, joined and assigned to as the source says.",
    .source = "compiler/swizzles.cl",
    .plan = plan,
    .make = make,
};

#include "kernels/harness/check.h"

enum { LITERAL, ARGUMENT, LOAD, FORM_COUNT };
enum { FIELDS_PER_FORM = 2 * FORM_COUNT + 1, FIELD_COUNT = FORM_COUNT * FIELDS_PER_FORM };

#define WITH(a)                                                                                              \
    a " * literal", a " * argument", a " * b", a " + literal", a " + argument", a " + b", a " + " a " + " a
static const char *const fields[FIELD_COUNT] = {WITH("literal"), WITH("argument"), WITH("a")};

typedef struct {
    Type type;
    int64_t a, b;
} Factors;

/* Signed overflow is undefined, so signed factors, loaded ones too, stay below 2^38 and 2^24. */
static const Factors pool[] = {
    {TYPE_ULONG, 45210249143, 3},
    {TYPE_ULONG, 0xffffffff, 0xffffffff},
    {TYPE_LONG, 0x1ffffffff, 0xffffff},
    {TYPE_LONG, -45210249143, 3},
};

static void plan(Plan *plan) {
    for (const Factors *factors = pool; factors < pool + COUNT_OF(pool); factors++) {
        const char *type = type_name(factors->type), *suffix = type_is_signed(factors->type) ? "L" : "UL";
        Variant *variant = plan_variant(plan, "%s-%" PRId64 "x%" PRId64, type, factors->a, factors->b);
        variant_define(variant, "T %s", type);
        variant_define(variant, "A (%" PRId64 "%s)", factors->a, suffix);
        variant_define(variant, "B (%" PRId64 "%s)", factors->b, suffix);
        variant->data = factors;
    }
}

/* Half of the values have a low word so near its end that almost any sum carries. */
static uint64_t random_operand(CaseContext *context, Type type, unsigned signed_bits) {
    uint64_t bits = context_random(context) | (context_random(context) % 2 ? 0xffffff00 : 0);
    return type_is_signed(type) ? (bits & ((UINT64_C(1) << signed_bits) - 1)) * (bits >> 63 ? UINT64_MAX : 1)
                                : bits;
}

static uint64_t sum_without_carry(uint64_t x, uint64_t y) {
    return ((x >> 32) + (y >> 32)) << 32 | (uint32_t)(x + y);
}

static uint64_t product_without_carry(uint64_t x, uint64_t y) {
    return ((x >> 32) * y + x * (y >> 32)) << 32 | (uint32_t)(x * y);
}

static void make(Case *test, CaseContext *context) {
    const Factors *factors = context->variant->data;
    Type type = factors->type;
    uint64_t local = context_idle_group_size(context, 32),
             items = context_group_count(context) * context_group_size(context, 32);
    Buffer *a = case_input(test, "a", type, items), *b = case_input(test, "b", type, items);
    Buffer *out = case_output(test, "results", type, FIELD_COUNT * items);
    case_launch(test, "carry_64", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(a), ARG_BUFFER(b),
                ARG_ULONG(factors->a), ARG_ULONG(factors->b));

    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, FIELD_COUNT);
    expected->block = 1;
    expected->operands[0] = a;
    expected->operands[1] = b;
    uint64_t *lost = case_predict(test, expected, "lost_carry", "the carry out of the low 32 bits was lost");
    case_model(test, model_sign_extended_32);
    case_model(test, model_truncated_32);
    for (uint64_t item = 0; item < items; item++) {
        buffer_set(a, item, item ? random_operand(context, type, 38) : (uint64_t)factors->a);
        buffer_set(b, item, item ? random_operand(context, type, 24) : (uint64_t)factors->b);
        for (size_t field = 0; field < FIELD_COUNT; field++) {
            size_t column = field % FIELDS_PER_FORM, at = field * items + item;
            uint64_t x = buffer_get(a, field / FIELDS_PER_FORM == LOAD ? item : 0);
            uint64_t y = buffer_get(b, column % FORM_COUNT == LOAD ? item : 0);
            bool is_product = column < FORM_COUNT, is_triple = column == FIELDS_PER_FORM - 1;
            expect_value(expected, at, is_product ? x * y : is_triple ? 3 * x : x + y);
            lost[at] = is_product  ? product_without_carry(x, y)
                       : is_triple ? sum_without_carry(sum_without_carry(x, x), x)
                                   : sum_without_carry(x, y);
        }
    }
}

const Check arithmetic_carry_64 = {
    .name = "arithmetic.carry_64",
    .description =
        "64-bit products and sums carry across bit 32, as in 45210249143 * 3 = 135630747429, with each "
        "operand as a literal, an argument and a load, and as a + a + a.",
    .source = "arithmetic/carry_64.cl",
    .plan = plan,
    .make = make,
};

#include "kernels/harness/check.h"

enum { ITEMS = 4, TRIPS = 70001, FACTOR = 747796405, SIXTEEN_BIT_LIMIT = 65535 };

static uint32_t state_after(uint32_t item, uint32_t trips) {
    uint32_t state = item + 1;
    for (uint32_t made = 0; made < trips; made++)
        state = (state ^ state >> 11) * FACTOR + made;
    return state;
}

static void plan(Plan *plan) {
    variant_define(plan_variant(plan, "%s", ""), "FACTOR %d", FACTOR);
}

static void make(Case *test, CaseContext *context) {
    static const char *const fields[] = {"the count of trips", "the loop's result"};
    Buffer *out = case_output(test, "out", TYPE_UINT, COUNT_OF(fields) * ITEMS);
    case_launch(test, "many_trips", range_1d(ITEMS, context->group_limit < ITEMS ? 1 : ITEMS),
                ARG_BUFFER(out), ARG_UINT(TRIPS));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(fields));
    uint64_t *cut_short =
        case_predict(test, expected, "loop_cut_short", "the loop was left after 65,535 trips");
    for (uint32_t item = 0; item < ITEMS; item++) {
        expect_value(expected, item, TRIPS + item);
        expect_value(expected, ITEMS + item, state_after(item, TRIPS + item));
        cut_short[item] = SIXTEEN_BIT_LIMIT;
        cut_short[ITEMS + item] = state_after(item, SIXTEEN_BIT_LIMIT);
    }
}

const Check compiler_long_loop = {
    .name = "compiler.long_loop",
    .description = "A loop of more than 65,535 trips runs to its end.",
    .source = "compiler/long_loop.cl",
    .plan = plan,
    .make = make,
};

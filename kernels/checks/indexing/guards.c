#include "kernels/harness/check.h"

static const char *const fields[] = {"a store under id < limit",
                                     "a stencil under signed bounds",
                                     "a load under an unsigned guard that wraps",
                                     "a store under local and group ids",
                                     "a store under a narrowed id",
                                     "a store by the last item or group",
                                     "a sum bounded by the local id",
                                     "a signed division after an early return"};

static void make_guards(Case *test, CaseContext *context, uint64_t offset) {
    uint64_t local = context_group_size(context, 48), items = (context_group_count(context) + 8) * local;
    int64_t limit = (int64_t)context_between(context, items / 2, items - 1);
    Range range = range_1d(items, local);
    range.offset[0] = offset;
    Buffer *in = context_random_input(context, test, "in", TYPE_UINT, items);
    Buffer *out = case_output(test, "guarded stores", TYPE_UINT, COUNT_OF(fields) * items);
    Buffer *strided = case_output(test, "stores of a grid-stride loop", TYPE_UINT, 3 * items - 7);
    case_launch(test, "guard_by_ids", range, ARG_BUFFER(out), ARG_BUFFER(strided), ARG_BUFFER(in),
                ARG_UINT(offset), ARG_UINT(limit));

    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(fields));
    case_expect_data(test, strided, (Data){.kind = DATA_RAMP});
    const uint32_t *values = in->initial.bytes;
    uint32_t sum = 0;
    for (int64_t place = 0; place < (int64_t)items; place++) {
        uint64_t id = offset + (uint64_t)place, me = (uint64_t)place % local, group = (uint64_t)place / local;
        sum = me ? sum + values[place] : 0;
        const uint64_t results[COUNT_OF(fields)] = {
            place < limit ? values[place] : POISON,
            place >= 3 && place + 3 < limit ? values[place - 3] + values[place + 3] : POISON,
            place >= 5 && place - 5 < limit ? values[place - 5] : POISON,
            me && group % 2 ? values[place - 1] : POISON,
            id % 256 < 100 ? id % 256 : POISON,
            me == local - 1 || group == items / local - 1 ? values[(int64_t)items - 1 - place] : POISON,
            sum,
            place < limit ? (uint64_t)((place - limit / 2) / 4) : POISON,
        };
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            expect_value(expected, field * items + (uint64_t)place, results[field]);
    }
}

static void make(Case *test, CaseContext *context) {
    make_guards(test, context, 0);
}

static void make_with_offset(Case *test, CaseContext *context) {
    make_guards(test, context, context_between(context, 1, 1 << 24));
}

const Check indexing_guards = {
    .name = "indexing.guards",
    .description =
        "Guards, loop bounds and early returns that are computed from ids, signed and unsigned, let "
        "just the right items load and store.",
    .source = "indexing/guards.cl",
    .make = make,
};

const Check offset_guards = {
    .name = "offset.guards",
    .description = "Guards and loop bounds that are computed from ids hold when an offset moves the ids.",
    .source = "indexing/guards.cl",
    .make = make_with_offset,
};

#include "kernels/checks/indexing/work_items.h"

enum { GLOBAL_ID, GLOBAL_OFFSET, GLOBAL_SIZE, LOCAL_ID, LOCAL_SIZE, GROUP_ID, NUM_GROUPS, PER_DIMENSION };
enum { WORK_DIM_FIELD = 3 * PER_DIMENSION, FIELD_COUNT };

#define XYZ(name) name "(0)", name "(1)", name "(2)"
#define GLOBAL_FIELDS XYZ("get_global_id"), XYZ("get_global_offset"), XYZ("get_global_size")
static const char *const explicit_fields[FIELD_COUNT] = {GLOBAL_FIELDS,         XYZ("get_local_id"),
                                                         XYZ("get_local_size"), XYZ("get_group_id"),
                                                         XYZ("get_num_groups"), "get_work_dim()"};
static const char *const driver_fields[FIELD_COUNT] = {GLOBAL_FIELDS,
                                                       XYZ("get_local_id < get_local_size"),
                                                       XYZ("agreement on get_local_size"),
                                                       XYZ("get_group_id < get_num_groups"),
                                                       XYZ("get_num_groups * get_local_size"),
                                                       "get_work_dim()"};

void work_items_plan(Plan *plan, const char *suffix, const void *data) {
    for (unsigned dimensions = 1; dimensions <= 3; dimensions++) {
        Variant *variant = plan_variant(plan, "%ud%s", dimensions, suffix);
        variant->number = dimensions;
        variant->data = data;
    }
}

Range work_items_explicit_range(CaseContext *context, unsigned dimensions) {
    static const uint64_t pools[3][4][3] = {{{64, 1, 1}, {37, 1, 1}, {96, 1, 1}, {128, 1, 1}},
                                            {{8, 8, 1}, {5, 7, 1}, {32, 3, 1}, {2, 48, 1}},
                                            {{8, 4, 2}, {3, 5, 7}, {16, 3, 2}, {2, 3, 16}}};
    const uint64_t *local = context_pick(context, pools[dimensions - 1]);
    Range range = {.dimensions = dimensions, .local = {local[0], local[1], local[2]}};
    context_fit_group(context, range.local);
    uint64_t groups_left = context_group_count(context);
    for (unsigned d = 3; d-- > 0;) {
        uint64_t groups = d >= dimensions ? 1
                          : d             ? context_between(context, 2, 5)
                                          : groups_left + context_between(context, 1, 6);
        groups_left = howmany(groups_left, groups);
        range.global[d] = groups * range.local[d];
    }
    return range;
}

Range work_items_driver_range(CaseContext *context, unsigned dimensions) {
    static const uint64_t pools[3][4][3] = {{{4096, 1, 1}, {7919, 1, 1}, {6000, 1, 1}, {10395, 1, 1}},
                                            {{128, 48, 1}, {97, 61, 1}, {30, 210, 1}, {1, 5000, 1}},
                                            {{32, 16, 12}, {17, 19, 23}, {30, 7, 36}, {5, 1, 1024}}};
    const uint64_t *global = context_pick(context, pools[dimensions - 1]);
    return (Range){.dimensions = dimensions, .global = {global[0], global[1], global[2]}};
}

typedef struct {
    const Comparison *seen, *visits, *strays;
    Range range;
} Outputs;

static bool is_repeated(const FaultModel *model, const Mismatch *mismatch) {
    return mismatch->comparison == ((const Outputs *)model->context)->visits && mismatch->actual > 1;
}

static bool is_stray(const FaultModel *model, const Mismatch *mismatch) {
    return mismatch->comparison == ((const Outputs *)model->context)->strays;
}

static bool is_missed(const FaultModel *model, const Mismatch *mismatch) {
    const Outputs *outputs = model->context;
    return (mismatch->comparison == outputs->visits && mismatch->actual == 0) ||
           (mismatch->comparison == outputs->seen && mismatch->actual == POISON);
}

static bool ignores_offset(const FaultModel *model, const Mismatch *mismatch) {
    const Outputs *outputs = model->context;
    /* Ids that start at 0 fall outside the range, and leave its far end unvisited. */
    if (mismatch->comparison != outputs->seen)
        return mismatch->comparison == outputs->strays || is_missed(model, mismatch);
    return mismatch->field / 3 <= GLOBAL_OFFSET &&
           mismatch->actual == mismatch->expected - outputs->range.offset[mismatch->field % 3];
}

static void add_models(Case *test, const Outputs *outputs) {
    const FaultModel models[] = {
        {.name = "items_repeated",
         .meaning = "work-items were run more than once",
         .explains = is_repeated,
         .context = outputs},
        {.name = "items_out_of_range",
         .meaning = "work-items were run with ids out of range",
         .explains = is_stray,
         .context = outputs},
        {.name = "items_missed",
         .meaning = "work-items were missed",
         .explains = is_missed,
         .context = outputs},
        {.name = "offset_ignored",
         .meaning = "offset ignored",
         .explains = ignores_offset,
         .context = outputs},
    };
    const uint64_t *offset = outputs->range.offset;
    for (size_t i = 0; i < COUNT_OF(models) - !(offset[0] || offset[1] || offset[2]); i++)
        case_model(test, models[i]);
}

static void expect_items(Comparison *seen, const Range *range) {
    uint64_t items = range_items(range);
    bool driver_chose = !range->local[0];
    for (uint64_t item = 0; item < items; item++) {
        uint64_t rest = item;
        for (size_t d = 0; d < 3; rest /= range->global[d], d++) {
            uint64_t size = range->global[d], position = rest % size,
                     local = driver_chose ? 1 : range->local[d];
            const uint64_t values[PER_DIMENSION] = {
                [GLOBAL_ID] = range->offset[d] + position,
                [GLOBAL_OFFSET] = range->offset[d],
                [GLOBAL_SIZE] = size,
                [LOCAL_ID] = driver_chose ? true : position % local,
                [LOCAL_SIZE] = driver_chose ? true : local,
                [GROUP_ID] = driver_chose ? true : position / local,
                [NUM_GROUPS] = size / local,
            };
            for (size_t function = 0; function < PER_DIMENSION; function++)
                expect_value(seen, (3 * function + d) * items + item, values[function]);
        }
        expect_value(seen, WORK_DIM_FIELD * items + item, range->dimensions);
    }
}

void work_items_make(Case *test, const CaseContext *context, Range range) {
    uint64_t items = range_items(&range);
    bool driver_chose = !range.local[0];
    Buffer *seen = case_output(test, "work-item functions", TYPE_ULONG, FIELD_COUNT * items);
    Buffer *visits = case_filled(test, "visits to each id", TYPE_UINT, items, 0);
    Buffer *strays = case_filled(test, "count of ids out of range", TYPE_UINT, 1, 0);
    Buffer *chosen = case_filled(test, "local size chosen", TYPE_UINT, 3, 0);
    case_launch(test, "record_work_items", range, ARG_BUFFER(seen), ARG_BUFFER(visits), ARG_BUFFER(strays),
                ARG_BUFFER(chosen), ARG_XYZ(range.global), ARG_XYZ(range.offset), ARG_UINT(driver_chose));

    Comparison *functions = case_expect(test, seen);
    expect_fields(functions, driver_chose ? driver_fields : explicit_fields, FIELD_COUNT);
    expect_items(functions, &range);
    Outputs outputs = {.seen = functions, .range = range};
    outputs.visits = case_expect_data(test, visits, (Data){.kind = DATA_FILL, .value = 1});
    outputs.strays = case_expect(test, strays);
    add_models(test, case_copy(test, &outputs, sizeof outputs));

    Comparison *sizes = case_expect(test, chosen);
    for (size_t d = 0; driver_chose && d < 3; d++)
        expect_between(test, sizes, d, 1, MIN(range.global[d], context->device->limits.max_group_size));
}

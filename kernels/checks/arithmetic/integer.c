#include <stdlib.h>

#include "kernels/checks/arithmetic/integer_operations.h"
#include "kernels/harness/check.h"

enum { MAX_ROWS = 64, MAX_WIDTH = 16, EDGE_COUNT = 20, THIRD_EDGE_COUNT = 6, RANDOM_COUNT = 1024 };
enum { CROSSED_COUNT = EDGE_COUNT * EDGE_COUNT * THIRD_EDGE_COUNT };

/* One field of the output: an operation, with any of its operands a, b and c as a literal. */
typedef struct {
    const IntegerOperation *operation;
    bool is_literal[3];
    uint64_t literals[3];
} OperationRow;

typedef struct {
    OperationRow rows[MAX_ROWS];
    size_t count;
} OperationRows;

typedef void RowLister(OperationRows *rows, Type type);

static void list_table(OperationRows *rows, const IntegerOperation *table) {
    for (; table->name; table++)
        rows->rows[rows->count++] = (OperationRow){.operation = table};
}

static void list_operators(OperationRows *rows, Type type) {
    (void)type;
    list_table(rows, integer_operators);
}

static void list_built_ins(OperationRows *rows, Type type) {
    (void)type;
    list_table(rows, integer_built_ins);
}

static void list_long_mad_sat(OperationRows *rows, Type type) {
    (void)type;
    rows->rows[rows->count++] = (OperationRow){.operation = &integer_long_mad_sat};
}

/* Compilers turn a division by a literal into a multiplication, a multiplication into shifts, and an
 * operation on literals alone into their own idea of its result. */
static void list_literals(OperationRows *rows, Type type) {
    uint64_t highest = type_highest(type), lowest = type_lowest(type), mixed = UINT64_C(0x9e3779b97f4a7c15);
    const struct {
        const char *name;
        uint64_t b;
    } right[] = {{"a / b", 3},
                 {"a / b", 7},
                 {"a / b", 16},
                 {"a / b", (uint64_t)-5},
                 {"a % b", 10},
                 {"a % b", 8},
                 {"a % b", highest - 2},
                 {"a * b", 15},
                 {"a * b", mixed},
                 {"a << b", type_bits(type) + 1},
                 {"a >> b", type_bits(type) - 1},
                 {"a >> b", 67},
                 {"a < b", highest},
                 {"a >= b", lowest + 1},
                 {"a & b", mixed},
                 {"rotate(a, b)", (uint64_t)-3},
                 {"mul_hi(a, b)", mixed},
                 {"add_sat(a, b)", highest}};
    for (size_t i = 0; i < COUNT_OF(right); i++)
        rows->rows[rows->count++] =
            (OperationRow){integer_operation_named(right[i].name), {false, true}, {0, right[i].b}};

    static const char *const left[] = {"a - b", "a << b", "a >> b", "sub_sat(a, b)"};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        rows->rows[rows->count++] = (OperationRow){integer_operation_named(left[i]), {true}, {lowest + 5}};

    static const char *const folded[] = {
        "a * b",       "a / b",  "a % b",        "a >> b",           "a < b",       "abs_diff(a, b)",
        "rhadd(a, b)", "clz(a)", "mul_hi(a, b)", "mad_sat(a, b, c)", "rotate(a, b)"};
    for (size_t i = 0; i < COUNT_OF(folded); i++)
        rows->rows[rows->count++] = (OperationRow){
            integer_operation_named(folded[i]), {true, true, true}, {mixed | lowest, 77, highest}};
}

static OperationRows rows_of(const Variant *variant, const Device *device) {
    OperationRows listed = {0}, rows = {0};
    (*(RowLister *const *)variant->data)(&listed, variant->type);
    for (size_t i = 0; i < listed.count; i++)
        if (integer_operation_exists(listed.rows[i].operation, variant->type, variant->number, device))
            rows.rows[rows.count++] = listed.rows[i];
    return rows;
}

static void define_operations(Variant *variant, const OperationRows *rows) {
    Text list = {0};
    for (size_t field = 0; field < rows->count; field++) {
        const OperationRow *row = &rows->rows[field];
        Text literals = {0};
        for (size_t i = 0; i < 3; i++)
            if (row->is_literal[i])
                text_printf(&literals, "%s%c = (T)0x%" PRIx64 "%s", literals.length ? " AND " : "", "abc"[i],
                            row -> literals[i] & type_mask(variant->type), i == 1 ? " AND d = b" : "");
        text_printf(&list, " \\\n    STORE%s%s%s%zu, %s)", literals.length ? "_WITH(" : "(",
                    literals.length ? literals.bytes : "", literals.length ? ", " : "", field,
                    row->operation->code);
        free(literals.bytes);
    }
    variant_define(variant, "OPERATIONS%s", list.bytes);
    free(list.bytes);
}

static Variant *add_variant(Plan *plan, RowLister *const *lister, Type type, unsigned width) {
    /* A precision of 0 prints no digit for 0. */
    unsigned suffix = width > 1 ? width : 0;
    Variant *variant = plan_variant(plan, "%s%.0u", type_name(type), suffix);
    variant->type = type;
    variant->number = width;
    variant->data = lister;
    variant->in_shard = width > 1;
    size_t size = type_size(type);
    variant_define(variant, "WIDTH %u", width);
    variant_define(variant, "BITS %u", type_bits(type));
    variant_define(variant, "T %s", type_name(type));
    variant_define(variant, "UNSIGNED_T %s", type_name(type_integer(size, false)));
    variant_define(variant, "V %s", variant->name);
    variant_define(variant, "U %s%.0u", type_name(type_integer(size, false)), suffix);
    if (size > 1) {
        variant_define(variant, "HALF_V %s%.0u", type_name(type_integer(size / 2, type_is_signed(type))),
                       suffix);
        variant_define(variant, "HALF_U %s%.0u", type_name(type_integer(size / 2, false)), suffix);
    }
    OperationRows rows = rows_of(variant, plan->device);
    define_operations(variant, &rows);
    return variant;
}

static void plan_scalars(Plan *plan, RowLister *const *lister) {
    for (Type type = TYPE_CHAR; type <= TYPE_ULONG; type++)
        add_variant(plan, lister, type, 1);
}

static void plan_every_vector(Plan *plan, RowLister *const *lister) {
    for (size_t i = 0; i < VECTOR_WIDTH_COUNT; i++)
        for (Type type = TYPE_CHAR; type <= TYPE_ULONG; type++)
            add_variant(plan, lister, type, vector_widths[(plan->shard + type + i) % VECTOR_WIDTH_COUNT]);
}

/* Vectors take long to build. So quick has four of `usual`, as programs use most, and one type of each size
 * at a width of its own. The operators and the built-ins take opposite signs, and any ten shards in a row
 * have every type at every width. */
static void plan_vectors(Plan *plan, RowLister *const *lister, Type usual) {
    if (plan->profile != PROFILE_QUICK) {
        plan_every_vector(plan, lister);
        return;
    }
    add_variant(plan, lister, usual, 4)->in_shard = false;
    for (Type type = TYPE_CHAR; type <= TYPE_ULONG; type++) {
        unsigned width = vector_widths[(plan->shard + type) % VECTOR_WIDTH_COUNT];
        bool has_usual_sign = type_is_signed(type) == type_is_signed(usual);
        if (has_usual_sign == plan->shard % 2 && (type != usual || width != 4))
            add_variant(plan, lister, type, width);
    }
}

static void plan_operators(Plan *plan) {
    static RowLister *const lister = list_operators;
    plan_scalars(plan, &lister);
    plan_vectors(plan, &lister, TYPE_INT);
}

static void plan_built_ins(Plan *plan) {
    static RowLister *const lister = list_built_ins;
    plan_scalars(plan, &lister);
    plan_vectors(plan, &lister, TYPE_UINT);
}

static void plan_literals(Plan *plan) {
    static RowLister *const lister = list_literals;
    plan_scalars(plan, &lister);
    if (plan->profile != PROFILE_QUICK)
        plan_every_vector(plan, &lister);
}

static void plan_long_mad_sat(Plan *plan) {
    static RowLister *const lister = list_long_mad_sat;
    add_variant(plan, &lister, TYPE_LONG, 1);
    for (size_t i = 0; i < VECTOR_WIDTH_COUNT; i++)
        if (plan->profile != PROFILE_QUICK || vector_widths[i] == plan_width(plan))
            add_variant(plan, &lister, TYPE_LONG, vector_widths[i]);
}

static uint64_t edge_value(Type type, size_t number) {
    uint64_t all = type_mask(type), top = all / 2 + 1, bits = type_bits(type), half = UINT64_C(1) << bits / 2;
    const uint64_t edges[EDGE_COUNT] = {0,        1,        all,      top,      top - 1,  all / 3,
                                        2,        3,        all - 1,  top + 1,  top - 2,  all - all / 3,
                                        half,     half - 1, half + 1, half / 2, 0 - half, bits,
                                        bits - 1, 33};
    return edges[number];
}

/* Plain random bits are nearly always huge, so quotients would be 0 or 1 and sums would saturate. */
static uint64_t random_value(CaseContext *context, Type type) {
    uint64_t bits = context_random(context), shape = context_random(context);
    uint64_t value = (bits & type_mask(type)) >> (shape & 1 ? (shape >> 8) % type_bits(type) : 0);
    return shape & 2 ? ~value : value;
}

static void fill_operands(CaseContext *context, Buffer *const operands[4]) {
    Type type = operands[0]->type;
    /* The edges start at a random lane, so that each meets every lane over time. */
    size_t start = context_between(context, 0, MAX_WIDTH - 1);
    for (size_t i = 0; i < operands[0]->count; i++) {
        for (size_t k = 0, rest = i - start; k < 3; k++, rest /= EDGE_COUNT)
            buffer_set(operands[k], i,
                       i - start < CROSSED_COUNT ? edge_value(type, rest % EDGE_COUNT)
                                                 : random_value(context, type));
        uint64_t a = buffer_get(operands[0], i), b = buffer_get(operands[1], i);
        bool overflows = type_is_signed(type) && a == type_lowest(type) && b == type_mask(type);
        buffer_set(operands[3], i, !b || overflows ? 1 : b);
    }
}

static void expect_results(Comparison *expected, const OperationRows *rows, Buffer *const operands[4],
                           IntegerOperands x) {
    size_t count = operands[0]->count;
    uint64_t a_lanes[MAX_WIDTH], b_lanes[MAX_WIDTH];
    x.a_lanes = a_lanes;
    x.b_lanes = b_lanes;
    for (size_t i = 0; i < count; i++) {
        for (size_t lane = 0; i % x.width == 0 && lane < x.width; lane++) {
            a_lanes[lane] = buffer_get(operands[0], i + lane);
            b_lanes[lane] = buffer_get(operands[1], i + lane);
        }
        Wide loaded[4];
        for (size_t k = 0; k < 4; k++)
            loaded[k] = integer_value(x.type, buffer_get(operands[k], i));
        for (size_t field = 0; field < rows->count; field++) {
            const OperationRow *row = &rows->rows[field];
            x.a = row->is_literal[0] ? integer_value(x.type, row->literals[0]) : loaded[0];
            x.b = row->is_literal[1] ? integer_value(x.type, row->literals[1]) : loaded[1];
            x.c = row->is_literal[2] ? integer_value(x.type, row->literals[2]) : loaded[2];
            x.d = row->is_literal[1] ? x.b : loaded[3];
            expect_value(expected, field * count + i, (uint64_t)row->operation->reference(&x));
        }
    }
}

static const char *describe_row(Case *test, const OperationRow *row, Type type) {
    const char *text = row->operation->name;
    for (size_t i = 0; i < 3; i++)
        if (row->is_literal[i])
            text = case_text(test, "%s, literal %c = %s", text, "abc"[i],
                             type_format(type, row->literals[i] & type_mask(type)).text);
    return text;
}

static void make(Case *test, CaseContext *context) {
    Type type = context->variant->type;
    unsigned width = context->variant->number;
    OperationRows rows = rows_of(context->variant, context->device);
    /* Wide vectors get small groups, to keep the buffers small; a CPU would compile a loop over the group
     * too. */
    uint64_t widest_local = context->device->type == DEVICE_CPU ? 1 : 8;
    /* Drivers for CPUs vectorise across the items of a group, with other code than for a lone int. */
    uint64_t local = width == 1 && type_size(type) == 4
                         ? context_group_size(context, 64)
                         : context_idle_group_size(context, width == 1   ? 64
                                                            : width <= 4 ? 32
                                                                         : widest_local);
    uint64_t least = round_up(howmany(CROSSED_COUNT + MAX_WIDTH + RANDOM_COUNT, width), local);
    uint64_t items = MAX(context_group_count(context) * local, least), count = items * width;

    Buffer *operands[4];
    for (size_t k = 0; k < 4; k++)
        operands[k] = case_input(test, (const char *[]){"a", "b", "c", "divisor"}[k], type, count);
    fill_operands(context, operands);
    uint64_t *scalar = case_alloc(test, 1, sizeof *scalar);
    type_store(type, scalar, 0, context_random(context));
    Buffer *out = case_output(test, "results", type, rows.count * count);
    case_launch(test, "integer_operations", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(operands[0]),
                ARG_BUFFER(operands[1]), ARG_BUFFER(operands[2]), ARG_BUFFER(operands[3]),
                ARG_BYTES(scalar, type_size(type)));

    Comparison *expected = case_expect(test, out);
    const char **fields = case_alloc(test, rows.count, sizeof(const char *));
    for (size_t field = 0; field < rows.count; field++)
        fields[field] = describe_row(test, &rows.rows[field], type);
    expect_fields(expected, fields, rows.count);
    expected->block = width;
    expected->list_macro = "OPERATIONS";
    for (size_t k = 0; k < MAX_OPERANDS; k++)
        expected->operands[k] = operands[k];
    expect_results(expected, &rows, operands,
                   (IntegerOperands){.type = type,
                                     .width = width,
                                     .scalar = integer_value(type, type_load(type, scalar, 0))});
}

static void make_long_mad_sat(Case *test, CaseContext *context) {
    make(test, context);
    const Comparison *expected = test->comparisons[0];
    const Buffer *const *operands = expected->operands;
    uint64_t *predicted = case_predict(test, expected, "saturates_late",
                                       "a sum that needs 65 bits wraps around, and does not saturate");
    const Wide limit = (Wide)1 << 64;
    for (size_t i = 0; i < expected->buffer->count; i++) {
        Wide values[MAX_OPERANDS];
        for (size_t k = 0; k < MAX_OPERANDS; k++)
            values[k] = integer_value(TYPE_LONG, buffer_get(operands[k], i));
        Wide sum = values[0] * values[1] + values[2];
        predicted[i] = sum >= limit   ? type_highest(TYPE_LONG)
                       : sum < -limit ? type_lowest(TYPE_LONG)
                                      : (uint64_t)sum;
    }
}

const Check arithmetic_integer_operators = {
    .name = "arithmetic.integer_operators",
    .description =
        "Every integer operator is right in all eight types, as scalars and as vectors, on every pair of "
        "edge values and on random ones.",
    .source = "arithmetic/integer.cl",
    .plan = plan_operators,
    .make = make,
};

const Check arithmetic_integer_built_ins = {
    .name = "arithmetic.integer_built_ins",
    .description =
        "Every integer built-in, from abs to upsample and shuffle, is right in all eight types, as "
        "scalars and as vectors, on every pair of edge values and on random ones.",
    .source = "arithmetic/integer.cl",
    .newest_language = true,
    .plan = plan_built_ins,
    .make = make,
};

const Check arithmetic_integer_literals = {
    .name = "arithmetic.integer_literals",
    .description =
        "Integer operations stay right when an operand is a literal, so that the compiler replaces a "
        "division or a product by cheaper steps, and when all are, so that it computes the result itself.",
    .source = "arithmetic/integer.cl",
    .plan = plan_literals,
    .make = make,
};

const Check arithmetic_long_mad_sat = {
    .name = "arithmetic.long_mad_sat",
    .description =
        "mad_sat on long saturates the exact sum, also when the product alone does not fit in 64 bits.",
    .source = "arithmetic/integer.cl",
    .newest_language = true,
    .plan = plan_long_mad_sat,
    .make = make_long_mad_sat,
};

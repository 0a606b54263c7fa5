/* The oracle gives the specification's values, and rejects each kind of invalid program. */
#include "tests/unit/unit.h"

#include "kernels/fuzzer/language/generate_common.h"
#include "kernels/fuzzer/language/interpret.h"
#include "kernels/fuzzer/language/render.h"

#define NONE UINT64_C(0xdead)
#define NEGATIVE(number) ((uint64_t)(-(int64_t)(number)))

TEST(operations_give_the_specified_values_or_none) {
    static const struct {
        Operation operation;
        Type type;
        bool in_vector;
        uint64_t operands[3], expected;
    } rows[] = {
        {OP_ADD, TYPE_INT, false, {0x7fffffff, 1}, NONE},
        {OP_ADD, TYPE_UINT, false, {0xffffffff, 2}, 1},
        {OP_ADD, TYPE_CHAR, false, {127, 1}, 0x80},
        {OP_ADD, TYPE_CHAR, true, {127, 1}, NONE},
        {OP_MULTIPLY, TYPE_USHORT, false, {0xffff, 0xffff}, NONE},
        {OP_MULTIPLY, TYPE_USHORT, true, {0xffff, 0xffff}, 1},
        {OP_MULTIPLY, TYPE_LONG, false, {45210249143, 3}, 135630747429},
        {OP_NEGATE, TYPE_LONG, false, {UINT64_C(1) << 63}, NONE},
        {OP_DIVIDE, TYPE_INT, false, {0xfffffff9, 2}, 0xfffffffd},
        {OP_DIVIDE, TYPE_UINT, false, {1, 0}, NONE},
        {OP_REMAINDER, TYPE_INT, false, {0x80000000, 0xffffffff}, NONE},
        {OP_SHIFT_RIGHT, TYPE_UCHAR, false, {0x80, 9}, 0},
        {OP_SHIFT_RIGHT, TYPE_UCHAR, true, {0x80, 9}, 0x40},
        {OP_SHIFT_RIGHT, TYPE_INT, false, {0x80000000, 63}, 0xffffffff},
        {OP_SHIFT_LEFT, TYPE_INT, false, {1, 31}, NONE},
        {OP_LESS, TYPE_SHORT, true, {0xffff, 0}, 0xffff},
        {OP_LESS, TYPE_SHORT, false, {0xffff, 0}, 1},
        {OP_MUL_HI, TYPE_ULONG, false, {UINT64_MAX, UINT64_MAX}, UINT64_MAX - 1},
        {OP_MAD_SAT, TYPE_LONG, false, {INT64_MAX, 2, 0}, INT64_MAX},
        {OP_MAD_SAT, TYPE_ULONG, false, {UINT64_MAX, UINT64_MAX, 1}, UINT64_MAX},
        {OP_RHADD, TYPE_LONG, false, {NEGATIVE(3), 0}, NEGATIVE(1)},
        {OP_ROTATE, TYPE_UCHAR, false, {0x81, 9}, 3},
        {OP_CLZ, TYPE_USHORT, false, {0}, 16},
        {OP_SELECT, TYPE_UINT, false, {5, 6, 1}, 6},
        {OP_SELECT, TYPE_UINT, true, {5, 6, 1}, 5},
        {OP_CLAMP, TYPE_INT, false, {0, 2, 1}, NONE},
        {OP_MUL24, TYPE_INT, false, {1 << 23, 1}, NONE},
        {OP_FMA, TYPE_FLOAT, false, {0x3f800001, 0x3f800001, 0xbf800002}, 0x28800000},
        {OP_MULTIPLY, TYPE_FLOAT, false, {0x00800000, 0x3f000000}, NONE},
        {OP_ADD, TYPE_FLOAT, false, {0x7f7fffff, 0x7f7fffff}, NONE},
        {OP_RINT, TYPE_FLOAT, false, {0x40200000}, 0x40000000},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint64_t result = 0;
        bool is_defined =
            operation_apply(rows[i].operation, rows[i].type, rows[i].in_vector, rows[i].operands, &result);
        if ((is_defined ? result & type_mask(rows[i].type) : NONE) != rows[i].expected)
            fail_msg("row %zu, %s", i, operation_spelling(rows[i].operation));
    }
}

TEST(conversions_round_once_and_stay_in_range) {
    uint64_t result;
    assert_true(operation_convert(TYPE_ULONG, TYPE_FLOAT, false,
                                  (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1, &result));
    assert_int_equal(result, 0x5d800001);
    assert_true(operation_convert(TYPE_FLOAT, TYPE_INT, true, 0x4f000000, &result));
    assert_int_equal(result, INT32_MAX);
    assert_false(operation_convert(TYPE_FLOAT, TYPE_INT, false, 0x4f000000, &result));
}

/* Two groups of four items, with an output and a tile. */
static Program *program;
enum { OUT = FIRST_OWN_VARIABLE, TILE };

static Node *body(void) {
    return program->functions[KERNEL_FUNCTION].body;
}

static void begin(void) {
    program = program_new();
    program->launch = (Launch){1, {4, 1, 1}, {2, 1, 1}, {0, 0, 0}};
    program->variables[VARIABLE_FUEL].value = 5;
    program_add_variable(program, (Variable){.space = SPACE_OUTPUT, .layout = {SCALAR(TYPE_UINT), 8}});
    program_add_variable(program, (Variable){.space = SPACE_LOCAL, .layout = {SCALAR(TYPE_UINT), 4}});
}

static Node *plain(unsigned variable) {
    return program_place(program, variable, 0, NULL);
}

static Node *element(unsigned variable, Node *index) {
    return program_place(program, variable, 0, index);
}

static Node *barrier(Fence fence) {
    Node *node = node_leaf(NODE_BARRIER, NO_TYPE);
    node->form = fence;
    return node;
}

static Node *store_own(Node *value) {
    return make_assignment(element(OUT, plain(VARIABLE_ID)), value);
}

static void assert_rejected(const char *reason) {
    assert_contains(interpret(program, NULL), reason);
    program_free(program);
}

static void assert_output(const uint64_t expected[8]) {
    Answers answers;
    assert_null(interpret(program, &answers));
    assert_memory_equal(answers.outputs[OUT], expected, 8 * sizeof *expected);
    answers_clear(&answers);
    program_free(program);
}

static void begin_exchange(Node *between) {
    node_add(body(), make_assignment(element(TILE, plain(VARIABLE_LID)), plain(VARIABLE_ID)));
    node_add(body(), between);
    node_add(body(), store_own(element(TILE, make_with_number(OP_XOR, plain(VARIABLE_LID), 1))));
}

TEST(an_exchange_needs_a_barrier_with_its_fence) {
    begin();
    begin_exchange(barrier(FENCE_LOCAL));
    assert_output((const uint64_t[]){1, 0, 3, 2, 5, 4, 7, 6});
    begin();
    begin_exchange(barrier(FENCE_GLOBAL));
    assert_rejected("race");
    begin();
    begin_exchange(barrier(FENCE_LOCAL));
    node_add(body(), make_assignment(element(TILE, plain(VARIABLE_LID)), make_uint(0)));
    assert_rejected("race");
}

TEST(no_barrier_orders_two_groups) {
    begin();
    node_add(body(), barrier(FENCE_GLOBAL));
    node_add(body(), make_assignment(element(OUT, plain(VARIABLE_LID)), make_uint(1)));
    assert_rejected("race");
}

TEST(atomics_race_only_with_plain_accesses) {
    for (int reads = 0; reads < 2; reads++) {
        begin();
        program->variables[OUT].atomic = OP_AND;
        node_add(body(),
                 node_new(NODE_ATOMIC, NO_TYPE, make_target(element(OUT, make_uint(0))), make_uint(0xf)));
        if (reads)
            node_add(body(), make_assignment(element(TILE, plain(VARIABLE_LID)), element(OUT, make_uint(0))));
        const uint64_t poison = 0xa5a5a5a5;
        if (reads)
            assert_rejected("race");
        else
            assert_output((const uint64_t[]){5, poison, poison, poison, poison, poison, poison, poison});
    }
}

TEST(items_share_nothing_through_restricted_pointers) {
    for (unsigned styles = 0; styles <= STYLE_RESTRICT; styles += STYLE_RESTRICT) {
        begin();
        program->styles = styles;
        node_add(body(), store_own(plain(VARIABLE_LID)));
        node_add(body(), barrier(FENCE_GLOBAL));
        assert_null(interpret(program, NULL));
        Node *neighbour = element(OUT, make_with_number(OP_XOR, plain(VARIABLE_ID), 1));
        node_add(body(), make_assignment(element(TILE, plain(VARIABLE_LID)), neighbour));
        if (styles)
            assert_rejected("restricted");
        else
            assert_output((const uint64_t[]){0, 1, 2, 3, 0, 1, 2, 3});
    }
}

static Node *floating(double number) {
    return node_literal(SCALAR(TYPE_FLOAT), type_from_double(TYPE_FLOAT, number));
}

TEST(the_source_leaves_no_rounding_to_the_compiler) {
    begin();
    Node *product = make_binary(OP_FMA, floating(0x1.000002p40), floating(0.25));
    node_add(product, floating(-0.0));
    node_add(body(), store_own(node_convert(make_binary(OP_ADD, product, floating(16777216)), TYPE_UINT)));
    Text source = {0};
    render_program(&source, program, "");
    assert_contains(source.bytes, "#pragma OPENCL FP_CONTRACT OFF\n");
    assert_contains(source.bytes, "fma(0x1.000002p+40f, 0.25f, -0.0f) + 16777216.0f");
    free(source.bytes);
    program_free(program);
}

TEST(a_barrier_is_for_all_items_of_a_group_or_none) {
    begin();
    node_add(body(), make_if(make_with_number(OP_LESS, plain(VARIABLE_ID), 4), barrier(FENCE_LOCAL)));
    node_add(body(), store_own(plain(VARIABLE_LID)));
    assert_output((const uint64_t[]){0, 1, 2, 3, 0, 1, 2, 3});
    begin();
    node_add(body(), make_if(make_with_number(OP_LESS, plain(VARIABLE_ID), 5), barrier(FENCE_LOCAL)));
    assert_rejected("not all items");
    begin();
    node_add(body(),
             make_if(make_with_number(OP_EQUAL, plain(VARIABLE_LID), 2), node_leaf(NODE_RETURN, NO_TYPE)));
    node_add(body(), barrier(FENCE_LOCAL));
    assert_rejected("not all items");
}

static Node *add_loop(Node *bound, Fuel fuel) {
    Node *loop =
        node_new(NODE_FOR, NO_TYPE, make_uint(0), bound, make_uint(1), node_leaf(NODE_BLOCK, NO_TYPE));
    loop->operation = OP_LESS;
    loop->form = fuel;
    loop->variable =
        program_add_variable(program, (Variable){.space = SPACE_COUNTER, .layout.type = SCALAR(TYPE_UINT)});
    node_add(body(), loop);
    return loop;
}

TEST(items_meet_only_in_the_same_trip) {
    begin();
    Node *loop = add_loop(make_uint(4), FUEL_ARGUMENT);
    node_add(loop->children[3], make_if(make_binary(OP_EQUAL, plain(loop->variable), plain(VARIABLE_LID)),
                                        barrier(FENCE_LOCAL)));
    assert_rejected("not all items");
}

TEST(fuel_ends_a_loop) {
    begin();
    Node *loop = add_loop(make_with_number(OP_ADD, plain(VARIABLE_ID), 1), FUEL_ARGUMENT);
    node_add(loop->children[3], store_own(plain(loop->variable)));
    assert_output((const uint64_t[]){0, 1, 2, 3, 4, 4, 4, 4});
    begin();
    add_loop(make_uint(UINT32_MAX), FUEL_NONE);
    assert_rejected("does not end");
}

TEST(memory_and_names_are_checked) {
    begin();
    node_add(body(), make_assignment(element(TILE, plain(VARIABLE_ID)), make_uint(0)));
    assert_rejected("out of bounds");
    begin();
    node_add(body(), make_assignment(element(TILE, plain(VARIABLE_LID)), element(TILE, plain(VARIABLE_LID))));
    assert_rejected("read before");
    begin();
    node_add(body(), store_own(make_binary(OP_DIVIDE, make_uint(1), plain(VARIABLE_LID))));
    assert_rejected("no defined result");
    begin();
    unsigned counter = add_loop(make_uint(1), FUEL_ARGUMENT)->variable;
    node_add(body(), store_own(plain(counter)));
    assert_rejected("scope");
    begin();
    node_add(body(), node_leaf(NODE_BREAK, NO_TYPE));
    assert_rejected("nowhere");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_give_the_specified_values_or_none),
        cmocka_unit_test(conversions_round_once_and_stay_in_range),
        cmocka_unit_test(an_exchange_needs_a_barrier_with_its_fence),
        cmocka_unit_test(no_barrier_orders_two_groups),
        cmocka_unit_test(atomics_race_only_with_plain_accesses),
        cmocka_unit_test(items_share_nothing_through_restricted_pointers),
        cmocka_unit_test(the_source_leaves_no_rounding_to_the_compiler),
        cmocka_unit_test(a_barrier_is_for_all_items_of_a_group_or_none),
        cmocka_unit_test(items_meet_only_in_the_same_trip),
        cmocka_unit_test(fuel_ends_a_loop),
        cmocka_unit_test(memory_and_names_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

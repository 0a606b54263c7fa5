/* Arithmetic that is defined for all values of its operands. No helper function guards it: the operands are
 * bounded, or the sum is made without a sign, so that the compiler sees plain operations. */
#include "kernels/fuzzer/language/generate_common.h"

typedef struct {
    Generator *generator;
    ValueType type;
    unsigned depth;
    bool uniform;
} WantedValue;

static Node *operand_of(WantedValue wanted, Type scalar) {
    return generate_integer(wanted.generator, (ValueType){scalar, wanted.type.lanes}, wanted.depth - 1,
                            wanted.uniform);
}

static Node *operand(WantedValue wanted) {
    return operand_of(wanted, wanted.type.scalar);
}

static Type with_sign(Type type, bool is_signed) {
    return type_integer(type_size(type), is_signed);
}

static Node *reinterpret(Node *node, Type scalar) {
    return node->type.scalar == scalar
               ? node
               : node_new(NODE_REINTERPRET, ((ValueType){scalar, node->type.lanes}), node);
}

/* Under 2^bits in size. */
static Node *bounded_operand(WantedValue wanted, unsigned bits) {
    Type scalar = wanted.type.scalar;
    if (chance(wanted.generator, 25))
        return node_literal(wanted.type,
                            values_draw(&wanted.generator->random, scalar) & ((UINT64_C(1) << bits) - 1));
    if (chance(wanted.generator, 60))
        return make_with_number(OP_SHIFT_RIGHT, operand(wanted), type_bits(scalar) - bits);
    return make_with_number(OP_AND, operand(wanted), (UINT64_C(1) << bits) - 1);
}

/* `bits` is 0 for operands of any size. */
static Node *apply(WantedValue wanted, Operation operation, unsigned bits) {
    Node *node = make_unary(operation, bits ? bounded_operand(wanted, bits) : operand(wanted));
    while (node->child_count < operation_arity(operation))
        node_add(node, bits ? bounded_operand(wanted, bits) : operand(wanted));
    return node;
}

static Node *apply_unsigned(WantedValue wanted, Operation operation) {
    Type scalar = wanted.type.scalar;
    wanted.type.scalar = with_sign(scalar, false);
    return reinterpret(apply(wanted, operation, 0), scalar);
}

static bool is_promoted(ValueType type) {
    return type.lanes == 1 && type_size(type.scalar) < 4;
}

static Node *make_arithmetic(WantedValue wanted) {
    static const Operation operations[] = {OP_ADD,      OP_ADD,      OP_SUBTRACT, OP_SUBTRACT,
                                           OP_MULTIPLY, OP_MULTIPLY, OP_NEGATE};
    Operation operation = draw_from(wanted.generator, operations);
    Type scalar = wanted.type.scalar;
    bool may_overflow =
        is_promoted(wanted.type) ? scalar == TYPE_USHORT && operation == OP_MULTIPLY : type_is_signed(scalar);
    if (!may_overflow)
        return apply(wanted, operation, 0);
    if (type_is_signed(scalar) && chance(wanted.generator, 50))
        return apply_unsigned(wanted, operation);
    return apply(wanted, operation,
                 operation == OP_MULTIPLY ? type_bits(scalar) / 2 - 1 : type_bits(scalar) - 2);
}

static Node *make_bitwise(WantedValue wanted) {
    return apply(wanted,
                 chance(wanted.generator, 40) ? OP_XOR : draw(wanted.generator, OP_AND, OP_COMPLEMENT), 0);
}

static Node *make_division(WantedValue wanted) {
    Generator *generator = wanted.generator;
    Type scalar = wanted.type.scalar;
    Node *dividend = operand(wanted), *divisor;
    if (chance(generator, 50)) {
        uint64_t bits = values_draw(&generator->random, scalar);
        divisor = node_literal(wanted.type, !bits || type_extend(scalar, bits) == -1 ? 7 : bits);
    } else if (!type_is_signed(scalar)) {
        divisor = make_with_number(OP_OR, operand(wanted), 1);
    } else {
        /* Even and not zero, so neither 0 nor -1. */
        divisor = make_with_number(OP_OR, make_with_number(OP_AND, operand(wanted), (uint64_t)-2), 2);
    }
    return make_binary(draw(generator, OP_DIVIDE, OP_REMAINDER), dividend, divisor);
}

static Node *make_shift(WantedValue wanted) {
    Type scalar = wanted.type.scalar;
    bool to_left = chance(wanted.generator, 45);
    wanted.type.scalar = to_left ? with_sign(scalar, false) : scalar;
    Node *value = operand(wanted);
    Node *count = chance(wanted.generator, 50)
                      ? node_literal(wanted.type, draw(wanted.generator, 0, type_bits(scalar) - 1))
                  : to_left && is_promoted(wanted.type)
                      ? make_with_number(OP_AND, operand(wanted), type_bits(scalar) - 1)
                      : operand(wanted);
    return reinterpret(make_binary(to_left ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, value, count), scalar);
}

static Node *make_clamp(WantedValue wanted) {
    Node *value = operand(wanted), *a = generate_leaf(wanted.generator, wanted.type, wanted.uniform);
    Node *clamp = make_binary(OP_CLAMP, value, a);
    node_add(clamp,
             make_binary(OP_MAX, node_copy(a), generate_leaf(wanted.generator, wanted.type, wanted.uniform)));
    return clamp;
}

static Node *make_size(WantedValue wanted, Operation operation) {
    Type scalar = wanted.type.scalar;
    wanted.type.scalar = with_sign(scalar, chance(wanted.generator, 70));
    Node *node = apply(wanted, operation, 0);
    node->type.scalar = with_sign(scalar, false);
    return reinterpret(node, scalar);
}

static Node *make_upsample(WantedValue wanted) {
    Type high = type_integer(type_size(wanted.type.scalar) / 2, type_is_signed(wanted.type.scalar));
    Node *node = make_unary(OP_UPSAMPLE, operand_of(wanted, high));
    node_add(node, operand_of(wanted, with_sign(high, false)));
    node->type = wanted.type;
    return node;
}

static Node *make_built_in(WantedValue wanted) {
    Operation operation = draw_from(wanted.generator, wanted.generator->favourites);
    Type scalar = wanted.type.scalar;
    if (operation <= LAST_TOTAL_BUILT_IN)
        return apply(wanted, operation, 0);
    if (operation == OP_CLAMP)
        return make_clamp(wanted);
    if (operation == OP_ABS || operation == OP_ABS_DIFF)
        return make_size(wanted, operation);
    if (operation == OP_UPSAMPLE && type_size(scalar) > 1)
        return make_upsample(wanted);
    if ((operation == OP_MUL24 || operation == OP_MAD24) && type_size(scalar) == 4)
        return apply(wanted, operation, type_is_signed(scalar) ? 15 : 24);
    return apply_unsigned(wanted, OP_MAD_HI);
}

static Node *make_conversion(WantedValue wanted) {
    Generator *generator = wanted.generator;
    ValueType from = {draw_type(generator).scalar, wanted.type.lanes};
    if (chance(generator, 30) && !type_is_float(from.scalar))
        from.scalar = with_sign(from.scalar, !type_is_signed(from.scalar));
    Node *source = type_is_float(from.scalar)
                       ? generate_floating(generator, from, wanted.depth - 1, 100, wanted.uniform)
                       : operand_of(wanted, from.scalar);
    Node *node = node_convert(source, wanted.type.scalar);
    if (node != source && generator->uses[USE_SATURATION] && chance(generator, 50))
        node->form = true;
    return node;
}

static Node *make_choice(WantedValue wanted) {
    if (wanted.type.lanes > 1 && chance(wanted.generator, 60)) {
        Node *comparison = apply(wanted, draw(wanted.generator, OP_LESS, OP_NOT_EQUAL), 0);
        if (chance(wanted.generator, 40))
            return reinterpret(comparison, wanted.type.scalar);
        Node *selection = make_unary(OP_SELECT, operand(wanted));
        node_add(selection, operand(wanted));
        node_add(selection, comparison);
        return selection;
    }
    Node *condition = generate_condition(wanted.generator, 0, wanted.uniform);
    if (wanted.type.lanes == 1 && chance(wanted.generator, 25))
        return node_convert(condition, wanted.type.scalar);
    Node *choice = node_new(NODE_CHOICE, wanted.type, condition, operand(wanted));
    node_add(choice, operand(wanted));
    return choice;
}

static Node *make_regrouping(WantedValue wanted) {
    Generator *generator = wanted.generator;
    unsigned lanes = wanted.type.lanes;
    if (lanes == 1 || chance(generator, 50)) {
        wanted.type.lanes = draw_type(generator).lanes;
        if (wanted.type.lanes == lanes && lanes > 1)
            wanted.type.lanes = lanes == 4 ? 2 : 4;
        return generate_lanes(generator, operand(wanted), lanes);
    }
    Node *vector = node_leaf(NODE_VECTOR, wanted.type);
    wanted.type.lanes = lanes / 2;
    node_add(vector, operand(wanted));
    wanted.type.lanes = lanes - lanes / 2;
    node_add(vector, operand(wanted));
    return vector;
}

Node *generate_integer(Generator *generator, ValueType type, unsigned depth, bool uniform) {
    static Node *(*const makers[])(WantedValue) = {make_arithmetic, make_bitwise,   make_division,
                                                   make_shift,      make_built_in,  make_conversion,
                                                   make_choice,     make_regrouping};
    const bool *uses = generator->uses;
    const unsigned weights[COUNT_OF(makers)] = {
        6, 4, 3 * uses[USE_DIVISION], 4 * uses[USE_SHIFTS], 8 * uses[USE_BUILT_INS], 3,
        /* A condition has operands of its own, so one at the last level might never end. */
        4 * (uses[USE_CHOICES] && depth > 1), 3 * uses[USE_VECTORS]};
    if (!depth || chance(generator, 15))
        return generate_leaf(generator, type, uniform);
    return makers[draw_weighted(generator, weights, COUNT_OF(weights))](
        (WantedValue){generator, type, depth, uniform});
}

static Node *floating_literal(ValueType type, double number) {
    return node_literal(type, type_from_double(type.scalar, number));
}

static Node *limit_size(Node *node, unsigned bits) {
    double limit = (double)(UINT64_C(1) << bits);
    Node *clamp = make_binary(OP_CLAMP, node, floating_literal(node->type, -limit));
    node_add(clamp, floating_literal(node->type, limit));
    return clamp;
}

static Node *floating_leaf(Generator *generator, ValueType type, unsigned bits, bool uniform) {
    if (bits < 8 || chance(generator, 15))
        return node_literal(type, values_draw_floating(&generator->random, type.scalar, bits));
    for (size_t tries = 0; bits >= FLOAT_VARIABLE_BITS && tries < 6; tries++) {
        Binding binding = generator->bindings[draw(generator, 0, (unsigned)generator->binding_count - 1)];
        ValueType held = generator->program->variables[binding.variable].layout.type;
        if (held.lanes && type_is_float(held.scalar) && (binding.is_uniform || !uniform)) {
            Node *place = generate_place(generator, binding.variable, uniform);
            return node_convert(generate_lanes(generator, place, type.lanes), type.scalar);
        }
    }
    size_t size = bits >= 64 && generator->uses[USE_LONG] ? 8 : bits >= 32 ? 4 : bits >= 16 ? 2 : 1;
    ValueType whole = {type_integer(size, chance(generator, 70)), type.lanes};
    return node_convert(generate_leaf(generator, whole, uniform), type.scalar);
}

Node *generate_floating(Generator *generator, ValueType type, unsigned depth, unsigned bits, bool uniform) {
    static const Operation operations[] = {OP_ADD,    OP_SUBTRACT, OP_MULTIPLY, OP_FMA,  OP_FMA,   OP_NEGATE,
                                           OP_NEGATE, OP_FABS,     OP_FLOOR,    OP_CEIL, OP_TRUNC, OP_RINT};
    if (!depth || bits < 8 || chance(generator, 15))
        return floating_leaf(generator, type, bits, uniform);
    Operation operation =
        operations[draw(generator, 0, COUNT_OF(operations) - (chance(generator, 60) ? 5 : 1))];
    bool multiplies = operation == OP_MULTIPLY || operation == OP_FMA;
    Node *node = node_leaf(NODE_OPERATION, type);
    node->operation = operation;
    for (unsigned i = 0; i < operation_arity(operation); i++)
        node_add(node, generate_floating(generator, type, depth - 1,
                                         multiplies && i < 2 ? (bits - 1) / 2 : bits - 1, uniform));
    if (operation >= OP_FLOOR)
        node->children[0] =
            make_binary(OP_MULTIPLY, node->children[0], floating_literal(type, 0.5 / draw(generator, 1, 2)));
    return node;
}

Node *generate_value(Generator *generator, ValueType type, bool uniform) {
    unsigned depth = draw(generator, 1, generator->expression_depth);
    if (!type_is_float(type.scalar))
        return generate_integer(generator, type, depth, uniform);
    if (chance(generator, 30))
        return generate_floating(generator, type, depth, FLOAT_VARIABLE_BITS, uniform);
    return limit_size(generate_floating(generator, type, depth, 100, uniform), FLOAT_VARIABLE_BITS);
}

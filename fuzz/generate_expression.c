/* Arithmetic that is defined for all values of its operands. No helper function guards it: the operands are
 * bounded, or the sum is made without a sign, so that the compiler sees plain operations. */
#include "fuzz/generator.h"

typedef struct {
    Generator *generator;
    ValueType type;
    unsigned depth;
    bool uniform;
} Wish;

static Node *operand_of(Wish wish, Type scalar) {
    return generate_integer(wish.generator, (ValueType){scalar, wish.type.lanes}, wish.depth - 1,
                            wish.uniform);
}

static Node *operand(Wish wish) {
    return operand_of(wish, wish.type.scalar);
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
static Node *bounded_operand(Wish wish, unsigned bits) {
    Type scalar = wish.type.scalar;
    if (chance(wish.generator, 25))
        return node_literal(wish.type,
                            values_draw(&wish.generator->random, scalar) & ((UINT64_C(1) << bits) - 1));
    if (chance(wish.generator, 60))
        return make_with_number(OP_SHIFT_RIGHT, operand(wish), type_bits(scalar) - bits);
    return make_with_number(OP_AND, operand(wish), (UINT64_C(1) << bits) - 1);
}

/* `bits` is 0 for operands of any size. */
static Node *apply(Wish wish, Operation operation, unsigned bits) {
    Node *node = make_unary(operation, bits ? bounded_operand(wish, bits) : operand(wish));
    while (node->kid_count < operation_arity(operation))
        node_add(node, bits ? bounded_operand(wish, bits) : operand(wish));
    return node;
}

static Node *apply_unsigned(Wish wish, Operation operation) {
    Type scalar = wish.type.scalar;
    wish.type.scalar = with_sign(scalar, false);
    return reinterpret(apply(wish, operation, 0), scalar);
}

static bool is_promoted(ValueType type) {
    return type.lanes == 1 && type_size(type.scalar) < 4;
}

static Node *make_arithmetic(Wish wish) {
    static const Operation operations[] = {OP_ADD,      OP_ADD,      OP_SUBTRACT, OP_SUBTRACT,
                                           OP_MULTIPLY, OP_MULTIPLY, OP_NEGATE};
    Operation operation = draw_from(wish.generator, operations);
    Type scalar = wish.type.scalar;
    bool may_overflow =
        is_promoted(wish.type) ? scalar == TYPE_USHORT && operation == OP_MULTIPLY : type_is_signed(scalar);
    if (!may_overflow)
        return apply(wish, operation, 0);
    if (type_is_signed(scalar) && chance(wish.generator, 50))
        return apply_unsigned(wish, operation);
    return apply(wish, operation,
                 operation == OP_MULTIPLY ? type_bits(scalar) / 2 - 1 : type_bits(scalar) - 2);
}

static Node *make_bitwise(Wish wish) {
    return apply(wish, chance(wish.generator, 40) ? OP_XOR : draw(wish.generator, OP_AND, OP_COMPLEMENT), 0);
}

static Node *make_division(Wish wish) {
    Generator *generator = wish.generator;
    Type scalar = wish.type.scalar;
    Node *dividend = operand(wish), *divisor;
    if (chance(generator, 50)) {
        uint64_t bits = values_draw(&generator->random, scalar);
        divisor = node_literal(wish.type, !bits || type_extend(scalar, bits) == -1 ? 7 : bits);
    } else if (!type_is_signed(scalar)) {
        divisor = make_with_number(OP_OR, operand(wish), 1);
    } else {
        /* Even and not zero, so neither 0 nor -1. */
        divisor = make_with_number(OP_OR, make_with_number(OP_AND, operand(wish), (uint64_t)-2), 2);
    }
    return make_binary(draw(generator, OP_DIVIDE, OP_REMAINDER), dividend, divisor);
}

static Node *make_shift(Wish wish) {
    Type scalar = wish.type.scalar;
    bool to_left = chance(wish.generator, 45);
    wish.type.scalar = to_left ? with_sign(scalar, false) : scalar;
    Node *value = operand(wish);
    Node *count =
        chance(wish.generator, 50) ? node_literal(wish.type, draw(wish.generator, 0, type_bits(scalar) - 1))
        : to_left && is_promoted(wish.type) ? make_with_number(OP_AND, operand(wish), type_bits(scalar) - 1)
                                            : operand(wish);
    return reinterpret(make_binary(to_left ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, value, count), scalar);
}

static Node *make_clamp(Wish wish) {
    Node *value = operand(wish), *a = generate_leaf(wish.generator, wish.type, wish.uniform);
    Node *clamp = make_binary(OP_CLAMP, value, a);
    node_add(clamp,
             make_binary(OP_MAX, node_copy(a), generate_leaf(wish.generator, wish.type, wish.uniform)));
    return clamp;
}

static Node *make_size(Wish wish, Operation operation) {
    Type scalar = wish.type.scalar;
    wish.type.scalar = with_sign(scalar, chance(wish.generator, 70));
    Node *node = apply(wish, operation, 0);
    node->type.scalar = with_sign(scalar, false);
    return reinterpret(node, scalar);
}

static Node *make_upsample(Wish wish) {
    Type high = type_integer(type_size(wish.type.scalar) / 2, type_is_signed(wish.type.scalar));
    Node *node = make_unary(OP_UPSAMPLE, operand_of(wish, high));
    node_add(node, operand_of(wish, with_sign(high, false)));
    node->type = wish.type;
    return node;
}

static Node *make_built_in(Wish wish) {
    Operation operation = draw_from(wish.generator, wish.generator->favourites);
    Type scalar = wish.type.scalar;
    if (operation <= LAST_TOTAL_BUILT_IN)
        return apply(wish, operation, 0);
    if (operation == OP_CLAMP)
        return make_clamp(wish);
    if (operation == OP_ABS || operation == OP_ABS_DIFF)
        return make_size(wish, operation);
    if (operation == OP_UPSAMPLE && type_size(scalar) > 1)
        return make_upsample(wish);
    if ((operation == OP_MUL24 || operation == OP_MAD24) && type_size(scalar) == 4)
        return apply(wish, operation, type_is_signed(scalar) ? 15 : 24);
    return apply_unsigned(wish, OP_MAD_HI);
}

static Node *make_conversion(Wish wish) {
    Generator *generator = wish.generator;
    ValueType from = {draw_type(generator).scalar, wish.type.lanes};
    if (chance(generator, 30) && !type_is_float(from.scalar))
        from.scalar = with_sign(from.scalar, !type_is_signed(from.scalar));
    Node *source = type_is_float(from.scalar)
                       ? generate_floating(generator, from, wish.depth - 1, 100, wish.uniform)
                       : operand_of(wish, from.scalar);
    Node *node = node_convert(source, wish.type.scalar);
    if (node != source && generator->uses[USE_SATURATION] && chance(generator, 50))
        node->form = true;
    return node;
}

static Node *make_choice(Wish wish) {
    if (wish.type.lanes > 1 && chance(wish.generator, 60)) {
        Node *comparison = apply(wish, draw(wish.generator, OP_LESS, OP_NOT_EQUAL), 0);
        if (chance(wish.generator, 40))
            return reinterpret(comparison, wish.type.scalar);
        Node *selection = make_unary(OP_SELECT, operand(wish));
        node_add(selection, operand(wish));
        node_add(selection, comparison);
        return selection;
    }
    Node *condition = generate_condition(wish.generator, 0, wish.uniform);
    if (wish.type.lanes == 1 && chance(wish.generator, 25))
        return node_convert(condition, wish.type.scalar);
    Node *choice = node_new(NODE_CHOICE, wish.type, condition, operand(wish));
    node_add(choice, operand(wish));
    return choice;
}

static Node *make_regrouping(Wish wish) {
    Generator *generator = wish.generator;
    unsigned lanes = wish.type.lanes;
    if (lanes == 1 || chance(generator, 50)) {
        wish.type.lanes = draw_type(generator).lanes;
        if (wish.type.lanes == lanes && lanes > 1)
            wish.type.lanes = lanes == 4 ? 2 : 4;
        return generate_lanes(generator, operand(wish), lanes);
    }
    Node *vector = node_leaf(NODE_VECTOR, wish.type);
    wish.type.lanes = lanes / 2;
    node_add(vector, operand(wish));
    wish.type.lanes = lanes - lanes / 2;
    node_add(vector, operand(wish));
    return vector;
}

Node *generate_integer(Generator *generator, ValueType type, unsigned depth, bool uniform) {
    static Node *(*const makers[])(Wish) = {make_arithmetic, make_bitwise,    make_division, make_shift,
                                            make_built_in,   make_conversion, make_choice,   make_regrouping};
    const bool *uses = generator->uses;
    const unsigned weights[COUNT_OF(makers)] = {
        6, 4, 3 * uses[USE_DIVISION], 4 * uses[USE_SHIFTS], 8 * uses[USE_BUILT_INS], 3,
        /* A condition has operands of its own, so one at the last level might never end. */
        4 * (uses[USE_CHOICES] && depth > 1), 3 * uses[USE_VECTORS]};
    if (!depth || chance(generator, 15))
        return generate_leaf(generator, type, uniform);
    return makers[draw_weighted(generator, weights, COUNT_OF(weights))](
        (Wish){generator, type, depth, uniform});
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
        node->kids[0] =
            make_binary(OP_MULTIPLY, node->kids[0], floating_literal(type, 0.5 / draw(generator, 1, 2)));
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

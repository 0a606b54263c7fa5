/* The leaves of expressions, indexes and conditions.
 *
 * Here and in the rest of the generator no call has two arguments that draw: C leaves their order open, and a
 * seed must give the same program whatever compiled gpuvet. */
#include <sys/param.h>

#include "kernels/fuzzer/language/generate_common.h"

Node *generate_lanes(Generator *generator, Node *node, unsigned lanes) {
    ValueType type = {node->type.scalar, lanes};
    if (node->type.lanes == lanes)
        return node;
    if (node->type.lanes == 1)
        return node_new(NODE_VECTOR, type, node);
    Node *swizzle = node_new(NODE_SWIZZLE, type, node);
    for (unsigned lane = 0; lane < lanes; lane++)
        swizzle->value |= (uint64_t)draw(generator, 0, node->type.lanes - 1) << 4 * lane;
    return swizzle;
}

static Node *draw_query(Generator *generator, Type type, bool uniform) {
    bool differs = !uniform && chance(generator, 80);
    ItemQuery query = differs ? draw(generator, QUERY_GLOBAL_ID, QUERY_LOCAL_ID)
                              : draw(generator, QUERY_GROUP_ID, QUERY_OFFSET);
    unsigned last = chance(generator, 90) ? generator->program->launch.dimensions - 1 : 2;
    return make_query(query, draw(generator, 0, last), type);
}

static Node *own_zero(Generator *generator) {
    return program_place(generator->program, generator->zeros, 0, make_variable(generator, VARIABLE_ID));
}

/* Not nested, so that indexes stay short. */
static Node *plain_number(Generator *generator, bool uniform) {
    size_t count = generator->binding_count;
    Binding binding = generator->bindings[count - 1 - draw(generator, 0, (unsigned)MIN(count, 8) - 1)];
    Layout layout = generator->program->variables[binding.variable].layout;
    if (layout.type.lanes == 1 && !layout.count && !type_is_float(layout.type.scalar) &&
        (binding.is_uniform || !uniform))
        return node_convert(make_variable(generator, binding.variable), TYPE_UINT);
    if (!uniform && chance(generator, 60))
        return make_variable(generator, draw(generator, VARIABLE_ID, VARIABLE_LID));
    return chance(generator, 50) ? draw_query(generator, TYPE_UINT, uniform)
                                 : make_variable(generator, generator->small_arguments[0]);
}

static Node *draw_index(Generator *generator, unsigned count, bool uniform) {
    if (count == 1 || chance(generator, 25))
        return make_uint(draw(generator, 0, count - 1));
    Node *number = plain_number(generator, uniform);
    if (chance(generator, 40)) {
        Node *other =
            chance(generator, 50) ? plain_number(generator, uniform) : make_uint(draw(generator, 1, 5));
        number = make_binary(chance(generator, 70) ? OP_ADD : OP_XOR, number, other);
    }
    return make_with_number(OP_REMAINDER, number, count);
}

/* An element that some item of this group has written. */
static Node *index_in_group(Generator *generator, Space space, bool uniform) {
    Node *items = make_query(QUERY_GROUP_ITEMS, 0, TYPE_UINT), *number = plain_number(generator, uniform);
    if (!uniform && chance(generator, 70))
        number = make_binary(chance(generator, 75) ? OP_ADD : OP_XOR, make_variable(generator, VARIABLE_LID),
                             number);
    Node *index = make_binary(OP_REMAINDER, number, items);
    if (space == SPACE_LOCAL)
        return index;
    Node *first = make_binary(OP_SUBTRACT, make_variable(generator, VARIABLE_ID),
                              make_variable(generator, VARIABLE_LID));
    return make_binary(OP_ADD, first, index);
}

Node *generate_place(Generator *generator, unsigned variable, bool uniform) {
    const Program *program = generator->program;
    const Variable *known = &program->variables[variable];
    unsigned member = known->layout.type.lanes ? 0 : draw(generator, 0, program->member_count - 1);
    unsigned count = known->layout.type.lanes ? known->layout.count : program->members[member].count;
    bool by_item = known->space == SPACE_OUTPUT ||
                   (known->space == SPACE_LOCAL && count >= launch_group_items(&program->launch));
    Node *index = by_item ? index_in_group(generator, known->space, uniform)
                  : count ? draw_index(generator, count, uniform)
                          : NULL;
    return program_place(program, variable, member, index);
}

/* Prefers recent variables and those of the wanted type, so that values are used soon after they are
 * computed. */
static Node *draw_bound(Generator *generator, ValueType type, bool uniform) {
    unsigned weights[MAX_VARIABLES], total = 0;
    for (size_t i = 0; i < generator->binding_count; i++) {
        const Binding *binding = &generator->bindings[i];
        const Variable *variable = &generator->program->variables[binding->variable];
        unsigned weight = value_type_equal(variable->layout.type, type) ? 4 : 1;
        weight *= variable->space == SPACE_INPUT || variable->space == SPACE_ARGUMENT ? 1 : 3;
        weight *= i + 3 >= generator->binding_count ? 2 : 1;
        total += weights[i] = binding->is_uniform || !uniform ? weight : 0;
    }
    if (!total)
        return make_variable(generator, generator->small_arguments[0]);
    size_t chosen = draw_weighted(generator, weights, generator->binding_count);
    return generate_place(generator, generator->bindings[chosen].variable, uniform);
}

Node *generate_leaf(Generator *generator, ValueType type, bool uniform) {
    if (chance(generator, generator->uses[USE_LITERALS] ? 35 : 6))
        return node_literal(type, values_draw(&generator->random, type.scalar));
    Node *leaf =
        chance(generator, 12) ? plain_number(generator, uniform) : draw_bound(generator, type, uniform);
    if (type_is_float(leaf->type.scalar) && !type_is_float(type.scalar) && chance(generator, 50)) {
        ValueType bits = {type_integer(type_size(leaf->type.scalar), false), leaf->type.lanes};
        leaf = node_new(NODE_REINTERPRET, bits, leaf);
    }
    return node_convert(generate_lanes(generator, leaf, type.lanes), type.scalar);
}

Node *generate_below(Generator *generator, unsigned limit, bool uniform) {
    Node *number = chance(generator, 50) ? plain_number(generator, uniform)
                                         : generate_integer(generator, SCALAR(TYPE_UINT), 1, uniform);
    if (uniform && generator->uses[USE_HIDDEN_UNIFORMS] && chance(generator, 40))
        number = make_binary(OP_ADD, number, own_zero(generator));
    bool is_power = !(limit & (limit - 1));
    return make_with_number(is_power ? OP_AND : OP_REMAINDER, number, limit - is_power);
}

Node *generate_never(Generator *generator) {
    unsigned items = launch_items(&generator->program->launch);
    switch (draw(generator, 0, 3)) {
    case 0:
        return make_with_number(OP_GREATER, make_variable(generator, generator->small_arguments[0]), 1000);
    case 1:
        return make_with_number(OP_GREATER_EQUAL, make_variable(generator, VARIABLE_ID),
                                items + draw(generator, 0, 9));
    default:
        return make_with_number(OP_NOT_EQUAL, own_zero(generator), 0);
    }
}

static Node *small_number(Generator *generator, Type type) {
    unsigned size = generator->program->launch.local[0];
    if (chance(generator, 40))
        return node_literal(SCALAR(type), draw(generator, 0, size));
    return node_convert(make_variable(generator, draw_from(generator, generator->small_arguments)), type);
}

/* Compilers for CPUs turn these into the bounds of their loops over the items. */
static Node *draw_guard(Generator *generator) {
    static const Type types[] = {TYPE_INT, TYPE_INT, TYPE_UINT, TYPE_LONG, TYPE_ULONG};
    Type type = draw_from(generator, types);
    unsigned dimension =
        chance(generator, 70) ? 0 : draw(generator, 0, generator->program->launch.dimensions - 1);
    Node *id = make_query(draw(generator, QUERY_GLOBAL_ID, QUERY_LOCAL_ID), dimension, type);
    if (chance(generator, 15))
        id = make_unary(OP_NEGATE, id);
    else if (chance(generator, 8))
        id = make_with_number(OP_MULTIPLY, id, draw(generator, 2, 4));
    else if (chance(generator, 8))
        id = make_with_number(OP_SHIFT_RIGHT, id, draw(generator, 1, 3));
    if (chance(generator, 50)) {
        Node *shift = small_number(generator, type);
        bool is_first = chance(generator, 60);
        id = make_binary(draw(generator, OP_ADD, OP_SUBTRACT), is_first ? id : shift, is_first ? shift : id);
    }
    Node *bound = chance(generator, 20) ? node_literal(SCALAR(type), 0) : small_number(generator, type);
    bool is_first = chance(generator, 70);
    return make_binary(draw(generator, OP_LESS, OP_NOT_EQUAL), is_first ? id : bound, is_first ? bound : id);
}

static Node *draw_comparison(Generator *generator, bool uniform) {
    ValueType type = draw_type(generator);
    bool is_floating = type_is_float(type.scalar);
    Node *sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] = is_floating ? generate_floating(generator, type, 1, 70, uniform)
                               : generate_integer(generator, type, 1, uniform);
    Node *comparison = make_binary(draw(generator, OP_LESS, OP_NOT_EQUAL), sides[0], sides[1]);
    if (type.lanes == 1)
        return comparison;
    Node *vote = make_unary(draw(generator, OP_ANY, OP_ALL), comparison);
    vote->type = SCALAR(TYPE_INT);
    return vote;
}

Node *generate_condition(Generator *generator, unsigned depth, bool uniform) {
    if (depth && chance(generator, 15)) {
        Node *first = generate_condition(generator, depth - 1, uniform);
        if (chance(generator, 20))
            return make_unary(OP_NOT, first);
        Node *second = generate_condition(generator, depth - 1, uniform);
        return make_binary(draw(generator, OP_AND_THEN, OP_OR_ELSE), first, second);
    }
    if (!uniform && generator->uses[USE_GUARDS] && chance(generator, 50))
        return draw_guard(generator);
    if (chance(generator, 35))
        return draw_comparison(generator, uniform);
    /* Comparisons of arbitrary numbers mostly go one way; these go both. */
    unsigned limit = draw(generator, 2, 4);
    Node *number = generate_below(generator, limit, uniform);
    Operation comparison = chance(generator, 30) ? OP_LESS : chance(generator, 30) ? OP_EQUAL : OP_NOT_EQUAL;
    return make_with_number(comparison, number, draw(generator, comparison == OP_LESS, limit - 1));
}

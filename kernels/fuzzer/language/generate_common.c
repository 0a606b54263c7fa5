#include "kernels/fuzzer/language/generate_common.h"

/* Each output costs a buffer. */
enum { MAX_SHARED = 7 };

unsigned draw(Generator *generator, unsigned low, unsigned high) {
    return (unsigned)random_between(&generator->random, low, high);
}

bool chance(Generator *generator, unsigned percent) {
    return draw(generator, 0, 99) < percent;
}

size_t draw_weighted(Generator *generator, const unsigned *weights, size_t count) {
    unsigned total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    size_t chosen = 0;
    for (unsigned left = draw(generator, 0, total - 1); chosen + 1 < count && left >= weights[chosen];)
        left -= weights[chosen++];
    return chosen;
}

ValueType draw_type(Generator *generator) {
    return draw_from(generator, generator->types);
}

void generator_bind(Generator *generator, Binding binding) {
    generator->bindings[generator->binding_count++] = binding;
}

/* The room of one array is left to the driver, whose work-group functions need some. */
bool generator_may_share(const Generator *generator) {
    return generator->shared_count < MAX_SHARED &&
           generator->shared_count + 2 <= generator->local_memory / MAX_TILE_BYTES;
}

Node *generator_new_output(Generator *generator, ValueType type) {
    Program *program = generator->program;
    generator->shared_count++;
    Variable output = {.space = SPACE_OUTPUT, .layout = {type, launch_items(&program->launch)}};
    unsigned variable = program_add_variable(program, output);
    return program_place(program, variable, 0, make_variable(generator, VARIABLE_ID));
}

Node *make_unary(Operation operation, Node *a) {
    ValueType type = a->type;
    if (operation_compares(operation))
        type.scalar = type.lanes > 1 ? type_integer(type_size(type.scalar), true) : TYPE_INT;
    Node *node = node_new(NODE_OPERATION, type, a);
    node->operation = operation;
    return node;
}

Node *make_binary(Operation operation, Node *a, Node *b) {
    Node *node = make_unary(operation, a);
    node_add(node, b);
    return node;
}

Node *make_with_number(Operation operation, Node *a, uint64_t number) {
    return make_binary(operation, a, node_literal(a->type, number));
}

Node *make_uint(uint64_t number) {
    return node_literal(SCALAR(TYPE_UINT), number);
}

Node *make_query(ItemQuery query, unsigned dimension, Type type) {
    Node *node = node_leaf(NODE_QUERY, SCALAR(type));
    node->form = query;
    node->value = dimension;
    return node;
}

Node *make_target(Node *place) {
    place->is_target = true;
    if (place->kind == NODE_SWIZZLE)
        make_target(place->children[0]);
    return place;
}

Node *make_assignment(Node *place, Node *value) {
    return node_new(NODE_ASSIGN, NO_TYPE, make_target(place), value);
}

Node *make_if(Node *condition, Node *body) {
    if (body->kind != NODE_BLOCK)
        body = node_new(NODE_BLOCK, NO_TYPE, body);
    return node_new(NODE_IF, NO_TYPE, condition, body, node_leaf(NODE_BLOCK, NO_TYPE));
}

Node *make_variable(const Generator *generator, unsigned variable) {
    return program_place(generator->program, variable, 0, NULL);
}

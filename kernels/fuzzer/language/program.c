#include "kernels/fuzzer/language/program.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool value_type_equal(ValueType a, ValueType b) {
    return a.lanes == b.lanes && (!a.lanes || a.scalar == b.scalar);
}

Node *node_leaf(NodeKind kind, ValueType type) {
    Node *node = xmalloc(sizeof *node);
    *node = (Node){.kind = kind, .type = type};
    return node;
}

Node *node_with(NodeKind kind, ValueType type, Node *const *children, size_t count) {
    Node *node = node_leaf(kind, type);
    for (size_t i = 0; i < count; i++)
        node_add(node, children[i]);
    return node;
}

Node *node_literal(ValueType type, uint64_t bits) {
    Node *node = node_leaf(NODE_LITERAL, type);
    node->value = node->seen = bits & type_mask(type.scalar);
    return node;
}

Node *node_convert(Node *node, Type scalar) {
    if (node->type.scalar == scalar)
        return node;
    Node *converted = node_new(NODE_CONVERT, ((ValueType){scalar, node->type.lanes}), node);
    converted->form = type_is_float(node->type.scalar) && !type_is_float(scalar);
    return converted;
}

Node *node_copy(const Node *node) {
    Node *copy = xmalloc(sizeof *copy);
    *copy = *node;
    copy->children = NULL;
    copy->child_count = 0;
    for (size_t i = 0; i < node->child_count; i++)
        node_add(copy, node_copy(node->children[i]));
    return copy;
}

void node_free(Node *node) {
    if (!node)
        return;
    for (size_t i = 0; i < node->child_count; i++)
        node_free(node->children[i]);
    free(node->children);
    free(node);
}

void node_insert(Node *parent, size_t at, Node *child) {
    parent->children = xreallocarray(parent->children, parent->child_count + 1, sizeof(Node *));
    memmove(parent->children + at + 1, parent->children + at, (parent->child_count++ - at) * sizeof(Node *));
    parent->children[at] = child;
}

void node_add(Node *parent, Node *child) {
    node_insert(parent, parent->child_count, child);
}

Node *node_take(Node *parent, size_t at) {
    Node *child = parent->children[at];
    memmove(parent->children + at, parent->children + at + 1, (--parent->child_count - at) * sizeof(Node *));
    return child;
}

bool node_is_statement(const Node *node) {
    return node->kind >= NODE_BLOCK;
}

bool node_is_loop(const Node *node) {
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

Node *node_target(const Node *statement) {
    bool writes = statement->kind == NODE_ASSIGN || statement->kind >= NODE_ATOMIC;
    Node *target = writes ? statement->children[0] : NULL;
    return target && target->kind == NODE_SWIZZLE ? target->children[0] : target;
}

Program *program_new(void) {
    Program *program = xcalloc(1, sizeof *program);
    program->functions[KERNEL_FUNCTION].body = node_leaf(NODE_BLOCK, NO_TYPE);
    program->launch = (Launch){1, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}};
    Layout number = {SCALAR(TYPE_UINT), 0};
    program_add_variable(program, (Variable){.space = SPACE_INDEX, .layout = number});
    program_add_variable(program, (Variable){.space = SPACE_INDEX, .layout = number});
    program_add_variable(program, (Variable){.space = SPACE_ARGUMENT, .layout = number, .value = 1});
    return program;
}

Program *program_copy(const Program *program) {
    Program *copy = xmalloc(sizeof *copy);
    *copy = *program;
    for (Function *function = copy->functions; function < copy->functions + MAX_FUNCTIONS; function++)
        function->body = function->body ? node_copy(function->body) : NULL;
    return copy;
}

void program_free(Program *program) {
    for (size_t i = 0; program && i < MAX_FUNCTIONS; i++)
        node_free(program->functions[i].body);
    free(program);
}

unsigned program_add_variable(Program *program, Variable variable) {
    assert(program->variable_count < MAX_VARIABLES);
    program->variables[program->variable_count] = variable;
    return program->variable_count++;
}

Node *program_place(const Program *program, unsigned variable, unsigned member, Node *index) {
    Layout layout = program->variables[variable].layout;
    Node *place = node_leaf(NODE_PLACE, layout.type.lanes ? layout.type : program->members[member].type);
    place->variable = variable;
    place->value = layout.type.lanes ? 0 : member;
    if (index)
        node_add(place, index);
    return place;
}

Layout program_layout(const Program *program, const Node *place) {
    Layout layout = program->variables[place->variable].layout;
    return layout.type.lanes || !place->type.lanes ? layout : program->members[place->value];
}

void node_visit(Node *node, Visitor *visit, void *context) {
    visit(node, context);
    for (size_t i = 0; i < node->child_count; i++)
        node_visit(node->children[i], visit, context);
}

static void note_call(Node *node, void *called) {
    if (node->kind == NODE_CALL)
        ((bool *)called)[node->value] = true;
}

void program_find_called(const Program *program, unsigned function, bool called[MAX_FUNCTIONS]) {
    for (unsigned i = 0; i < MAX_FUNCTIONS; i++)
        called[i] = i == function;
    for (unsigned i = function; i < MAX_FUNCTIONS; i++)
        if (called[i])
            node_visit(program->functions[i].body, note_call, called);
}

void program_visit(const Program *program, unsigned function, Visitor *visit, void *context) {
    bool called[MAX_FUNCTIONS];
    program_find_called(program, function, called);
    for (unsigned i = function; i < MAX_FUNCTIONS; i++)
        if (called[i])
            node_visit(program->functions[i].body, visit, context);
}

static void note_use(Node *node, void *context) {
    bool *used = context;
    if (node->kind == NODE_PLACE || node->kind == NODE_DECLARE)
        used[node->variable] = true;
    used[VARIABLE_FUEL] |= node_is_loop(node) && node->form == FUEL_ARGUMENT;
}

void program_find_used(const Program *program, unsigned function, bool used[MAX_VARIABLES]) {
    memset(used, 0, MAX_VARIABLES * sizeof *used);
    program_visit(program, function, note_use, used);
}

unsigned launch_group_items(const Launch *launch) {
    return launch->local[0] * launch->local[1] * launch->local[2];
}

unsigned launch_items(const Launch *launch) {
    return launch_group_items(launch) * launch->groups[0] * launch->groups[1] * launch->groups[2];
}

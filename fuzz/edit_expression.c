#include "fuzz/edits.h"

static bool is_value(const Site *site) {
    return !node_is_statement(site->node) && site->node->type.lanes && !site->node->is_target;
}

static uint64_t bits_of(Type type, unsigned number) {
    return type_is_float(type) ? type_from_double(type, number) : number;
}

/* Choice 0 is the value that it last had, and the others are 0 and 1. */
bool edit_to_literal(const Site *site, unsigned choice) {
    Node *node = site->node;
    if (!is_value(site) || node->kind == NODE_LITERAL)
        return false;
    uint64_t bits = choice ? bits_of(node->type.scalar, choice - 1) : node->seen;
    if (type_is_float(node->type.scalar) && !float_is_portable(node->type.scalar, bits))
        return false;
    site_replace(site, node_literal(node->type, bits));
    return true;
}

bool edit_smaller_literal(const Site *site, unsigned choice) {
    Node *node = site->node;
    if (node->kind != NODE_LITERAL || node->value == bits_of(node->type.scalar, choice))
        return false;
    node->value = bits_of(node->type.scalar, choice);
    return true;
}

/* The numbered operand takes the node's place. Choice 3 is its first operand's first, as under two casts. */
bool edit_to_operand(const Site *site, unsigned choice) {
    Node *holder = choice < 3 ? site->node : site->node->kid_count ? site->node->kids[0] : NULL;
    ValueType type = site->node->type;
    if (!is_value(site) || !holder || choice % 3 >= holder->kid_count)
        return false;
    Node *operand = node_take(holder, choice % 3);
    if (operand->type.lanes != type.lanes && operand->type.lanes > 1)
        operand = node_new(NODE_SWIZZLE, ((ValueType){operand->type.scalar, type.lanes}), operand);
    else if (operand->type.lanes != type.lanes)
        operand = node_new(NODE_VECTOR, ((ValueType){operand->type.scalar, type.lanes}), operand);
    site_replace(site, node_convert(operand, type.scalar));
    return true;
}

/* For a value that only has to differ between items. */
bool edit_to_index(const Site *site, unsigned choice) {
    (void)choice;
    ValueType type = site->node->type;
    if (!is_value(site) || type.lanes > 1)
        return false;
    site_replace(site, node_convert(program_place(site->program, VARIABLE_ID, 0, NULL), type.scalar));
    return true;
}

/* Takes the node. */
static Node *to_scalars(Node *node) {
    for (size_t i = 0; i < node->kid_count; i++)
        node->kids[i] = to_scalars(node->kids[i]);
    Type scalar = node->type.scalar;
    bool is_operation = node->kind == NODE_OPERATION;
    node->type.lanes = node->type.lanes > 0;
    if (is_operation && operation_compares(node->operation)) {
        node->type.scalar = TYPE_INT;
        return node_convert(node, scalar);
    }
    if (node->kind != NODE_SWIZZLE && node->kind != NODE_VECTOR &&
        !(is_operation && (node->operation == OP_ANY || node->operation == OP_ALL)))
        return node;
    Node *operand = node_take(node, 0);
    node_free(node);
    return node_convert(operand, scalar);
}

bool edit_to_scalars(const Site *site, unsigned choice) {
    (void)choice;
    Program *program = site->program;
    if (site->node->type.lanes < 2)
        return false;
    for (Function *function = program->functions; function < program->functions + MAX_FUNCTIONS; function++) {
        function->result.lanes = function->result.lanes > 0;
        function->body = function->body ? to_scalars(function->body) : NULL;
    }
    for (unsigned i = 0; i < program->variable_count; i++)
        program->variables[i].layout.type.lanes = program->variables[i].layout.type.lanes > 0;
    for (unsigned i = 0; i < program->member_count; i++)
        program->members[i].type.lanes = 1;
    return true;
}

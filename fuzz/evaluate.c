/* The value of an expression for the current item. */
#include <string.h>

#include "fuzz/machine.h"

static const char undefined[] = "an operation has no defined result";

static unsigned coordinate(unsigned linear, const unsigned sizes[3], unsigned dimension) {
    for (unsigned i = 0; i < dimension; i++)
        linear /= sizes[i];
    return linear % sizes[dimension];
}

static uint64_t answer_query(const Machine *machine, Query query, unsigned dimension) {
    const Launch *launch = &machine->program->launch;
    uint64_t item = coordinate(machine->item, launch->local, dimension), size = launch->local[dimension];
    uint64_t group = coordinate(machine->group, launch->groups, dimension);
    const uint64_t answers[] = {
        [QUERY_GLOBAL_ID] = launch->offset[dimension] + group * size + item,
        [QUERY_LOCAL_ID] = item,
        [QUERY_GROUP_ID] = group,
        [QUERY_LOCAL_SIZE] = size,
        [QUERY_GLOBAL_SIZE] = size * launch->groups[dimension],
        [QUERY_GROUP_COUNT] = launch->groups[dimension],
        [QUERY_OFFSET] = launch->offset[dimension],
        [QUERY_GROUP_ITEMS] = machine->group_items,
    };
    return answers[query];
}

uint64_t machine_apply(Machine *machine, Operation operation, Type type, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    if (!operation_apply(operation, type, false, (const uint64_t[3]){a, b}, &result))
        machine_object(machine, undefined);
    return result & type_mask(type);
}

static uint64_t vote(Machine *machine, const Node *node) {
    ValueType type = node->kids[0]->type;
    Value operand = {0};
    machine_evaluate(machine, node->kids[0], &operand);
    unsigned negative = 0;
    for (unsigned lane = 0; lane < type.lanes; lane++)
        negative += type_extend(type.scalar, operand.lanes[lane]) < 0;
    return node->operation == OP_ANY ? negative > 0 : negative == type.lanes;
}

static void evaluate_operation(Machine *machine, Node *node, Value *value) {
    if (node->operation == OP_AND_THEN || node->operation == OP_OR_ELSE) {
        bool first = machine_scalar(machine, node->kids[0]);
        bool decides = first == (node->operation == OP_OR_ELSE);
        value->lanes[0] = decides ? first : machine_scalar(machine, node->kids[1]) != 0;
        return;
    }
    if (node->operation == OP_ANY || node->operation == OP_ALL) {
        value->lanes[0] = vote(machine, node);
        return;
    }
    Value operands[3];
    for (size_t i = 0; i < node->kid_count; i++)
        machine_evaluate(machine, node->kids[i], &operands[i]);
    for (unsigned lane = 0; lane < node->type.lanes; lane++) {
        uint64_t of_lane[3] = {0};
        for (size_t i = 0; i < node->kid_count; i++)
            of_lane[i] = operands[i].lanes[lane];
        if (!operation_apply(node->operation, node->kids[0]->type.scalar, node->type.lanes > 1, of_lane,
                             &value->lanes[lane]))
            machine_object(machine, undefined);
    }
}

static void evaluate_vector(Machine *machine, Node *node, Value *value) {
    unsigned filled = 0;
    for (size_t i = 0; i < node->kid_count; i++) {
        Value part;
        machine_evaluate(machine, node->kids[i], &part);
        memcpy(value->lanes + filled, part.lanes, node->kids[i]->type.lanes * sizeof(uint64_t));
        filled += node->kids[i]->type.lanes;
    }
    for (; filled < node->type.lanes; filled++)
        value->lanes[filled] = value->lanes[0];
}

static void evaluate_reshaping(Machine *machine, Node *node, Value *value) {
    Value operand;
    machine_evaluate(machine, node->kids[0], &operand);
    for (unsigned lane = 0; lane < node->type.lanes; lane++) {
        uint64_t *result = &value->lanes[lane];
        *result = operand.lanes[node->kind == NODE_SWIZZLE ? node->value >> 4 * lane & 15 : lane];
        if (node->kind == NODE_CONVERT &&
            !operation_convert(node->kids[0]->type.scalar, node->type.scalar, node->form, *result, result))
            machine_object(machine, undefined);
    }
}

void machine_evaluate(Machine *machine, Node *node, Value *value) {
    unsigned lanes = node->type.lanes;
    machine->work += lanes;
    /* After an objection the operations leave their results unset. */
    memset(value->lanes, 0, lanes * sizeof(uint64_t));
    switch (node->kind) {
    case NODE_LITERAL:
        for (unsigned lane = 0; lane < lanes; lane++)
            value->lanes[lane] = node->value;
        break;
    case NODE_PLACE:
        memcpy(value->lanes, machine_locate(machine, node, ACCESS_READ), lanes * sizeof(uint64_t));
        break;
    case NODE_QUERY:
        value->lanes[0] = answer_query(machine, node->form, (unsigned)node->value);
        break;
    case NODE_OPERATION:
        evaluate_operation(machine, node, value);
        break;
    case NODE_VECTOR:
        evaluate_vector(machine, node, value);
        break;
    case NODE_CHOICE:
        machine_evaluate(machine, node->kids[machine_scalar(machine, node->kids[0]) ? 1 : 2], value);
        break;
    default:
        evaluate_reshaping(machine, node, value);
    }
    uint64_t mask = type_mask(node->type.scalar);
    for (unsigned lane = 0; lane < lanes; lane++)
        value->lanes[lane] &= mask;
    node->seen = value->lanes[0];
}

uint64_t machine_scalar(Machine *machine, Node *node) {
    Value value;
    value.lanes[0] = 0;
    machine_evaluate(machine, node, &value);
    return value.lanes[0];
}

/* Where a program's values live, and the search for races between the items that share them. */
#include "kernels/fuzzer/language/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernels/fuzzer/language/values.h"

/* The accesses of one kind to one element. */
typedef struct {
    bool happened, by_several; /* several items in `epoch` */
    unsigned first_group, item;
    uint32_t epoch;
} AccessRecord;

struct AccessHistory {
    AccessRecord records[ACCESS_KIND_COUNT];
    unsigned last_user; /* one more than the item's id, or 0 */
    bool has_several_users, is_changed;
};

static size_t cell_count(Layout layout) {
    return (size_t)layout.type.lanes * MAX(layout.count, 1);
}

static void open_shared(Machine *machine, unsigned number) {
    const Variable *variable = &machine->program->variables[number];
    size_t count = cell_count(variable->layout);
    uint64_t *cells = machine->shared_cells[number] = xcalloc(count, sizeof *cells);
    for (size_t i = 0; variable->space != SPACE_LOCAL && i < count; i++)
        cells[i] = variable->space == SPACE_ARGUMENT ? variable->value : values_initial(variable, i);
    if (variable->space == SPACE_LOCAL || variable->space == SPACE_OUTPUT)
        machine->histories[number] = xcalloc(variable->layout.count, sizeof(AccessHistory));
}

void machine_open(Machine *machine, const Program *program) {
    *machine = (Machine){.program = program, .group_items = launch_group_items(&program->launch)};
    for (unsigned i = 0; i < program->member_count; i++) {
        machine->member_offsets[i] = machine->record_size;
        machine->record_size += cell_count(program->members[i]);
    }
    bool used[MAX_VARIABLES];
    program_find_used(program, KERNEL_FUNCTION, used);
    for (unsigned i = 0; i < program->variable_count; i++) {
        const Variable *variable = &program->variables[i];
        machine->offsets[i] = machine->private_size;
        if (variable->space < SPACE_LOCAL || variable->space == SPACE_INDEX)
            machine->private_size +=
                variable->layout.type.lanes ? cell_count(variable->layout) : machine->record_size;
        else if (used[i])
            open_shared(machine, i);
    }
    machine->private_cells = xcalloc(machine->private_size * machine->group_items, sizeof(uint64_t));
}

void machine_close(Machine *machine) {
    for (unsigned i = 0; i < MAX_VARIABLES; i++) {
        free(machine->shared_cells[i]);
        free(machine->histories[i]);
    }
    free(machine->private_cells);
}

void machine_begin_group(Machine *machine, unsigned group) {
    machine->group = group;
    machine->local_epoch++;
    machine->global_epoch++;
    for (unsigned i = 0; i < machine->program->variable_count; i++) {
        const Variable *variable = &machine->program->variables[i];
        if (variable->space == SPACE_LOCAL && machine->histories[i])
            memset(machine->histories[i], 0, variable->layout.count * sizeof(AccessHistory));
    }
    for (machine->item = 0; machine->item < machine->group_items; machine->item++) {
        *machine_private(machine, VARIABLE_LID) = machine->item;
        *machine_private(machine, VARIABLE_ID) = (uint64_t)group * machine->group_items + machine->item;
    }
}

void machine_reject(Machine *machine, const char *invalid_reason) {
    if (!machine->invalid_reason)
        machine->invalid_reason = invalid_reason;
}

uint64_t *machine_private(Machine *machine, unsigned variable) {
    return machine->private_cells + machine->item * machine->private_size + machine->offsets[variable];
}

/* Nothing orders two groups, and only a barrier with the right fence orders two items. */
static bool is_unordered(const Machine *machine, const AccessRecord *record, uint32_t epoch) {
    return record->happened &&
           (record->first_group != machine->group ||
            (record->epoch == epoch && (record->by_several || record->item != machine->item)));
}

/* Each item has a pointer of its own, so not even a barrier lets two share what one of them changes. */
static void note_restricted_access(Machine *machine, AccessHistory *history, Access access) {
    unsigned user = machine->group * machine->group_items + machine->item + 1;
    history->has_several_users |= history->last_user && history->last_user != user;
    history->is_changed |= access != ACCESS_READ;
    history->last_user = user;
    if (history->has_several_users && history->is_changed)
        machine_reject(machine, "two items share memory through restricted pointers");
}

static void note_access(Machine *machine, AccessHistory *history, Space space, Access access) {
    uint32_t epoch = space == SPACE_LOCAL ? machine->local_epoch : machine->global_epoch;
    for (Access other = 0; other < ACCESS_KIND_COUNT; other++)
        if ((other != access || access == ACCESS_WRITE) &&
            is_unordered(machine, &history->records[other], epoch))
            machine_reject(machine, "two items race");
    if (space == SPACE_LOCAL && access != ACCESS_WRITE && !history->records[ACCESS_WRITE].happened)
        machine_reject(machine, "local memory is read before it is written");
    if (space == SPACE_OUTPUT && machine->program->styles & STYLE_RESTRICT)
        note_restricted_access(machine, history, access);
    AccessRecord *record = &history->records[access];
    *record = (AccessRecord){.happened = true,
                             .by_several = record->epoch == epoch &&
                                           (record->by_several || record->item != machine->item),
                             .first_group = record->happened ? record->first_group : machine->group,
                             .item = machine->item,
                             .epoch = epoch};
}

uint64_t *machine_locate(Machine *machine, Node *place, Access access) {
    if (place->kind == NODE_SWIZZLE)
        return machine_locate(machine, place->children[0], access) + place->value;
    const Variable *variable = &machine->program->variables[place->variable];
    uint64_t index = place->child_count ? machine_scalar(machine, place->children[0]) : 0;
    if (index && index >= program_layout(machine->program, place).count) {
        machine_reject(machine, "an index is out of bounds");
        index = 0;
    }
    machine->reaches[place->variable] = MAX(machine->reaches[place->variable], (unsigned)index + 1);
    uint64_t *cells = machine->shared_cells[place->variable];
    if (!cells)
        cells = machine_private(machine, place->variable) + machine->member_offsets[place->value];
    if (machine->histories[place->variable])
        note_access(machine, &machine->histories[place->variable][index], variable->space, access);
    return cells + index * place->type.lanes;
}

/* The value of an expression for the current item. */

static const char undefined[] = "an operation has no defined result";

static unsigned coordinate(unsigned linear, const unsigned sizes[3], unsigned dimension) {
    for (unsigned i = 0; i < dimension; i++)
        linear /= sizes[i];
    return linear % sizes[dimension];
}

static uint64_t answer_query(const Machine *machine, ItemQuery query, unsigned dimension) {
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
        machine_reject(machine, undefined);
    return result & type_mask(type);
}

static uint64_t vote(Machine *machine, const Node *node) {
    ValueType type = node->children[0]->type;
    Value operand = {0};
    machine_evaluate(machine, node->children[0], &operand);
    unsigned negative = 0;
    for (unsigned lane = 0; lane < type.lanes; lane++)
        negative += type_extend(type.scalar, operand.lanes[lane]) < 0;
    return node->operation == OP_ANY ? negative > 0 : negative == type.lanes;
}

static void evaluate_operation(Machine *machine, Node *node, Value *value) {
    if (node->operation == OP_AND_THEN || node->operation == OP_OR_ELSE) {
        bool first = machine_scalar(machine, node->children[0]);
        bool decides = first == (node->operation == OP_OR_ELSE);
        value->lanes[0] = decides ? first : machine_scalar(machine, node->children[1]) != 0;
        return;
    }
    if (node->operation == OP_ANY || node->operation == OP_ALL) {
        value->lanes[0] = vote(machine, node);
        return;
    }
    Value operands[3];
    for (size_t i = 0; i < node->child_count; i++)
        machine_evaluate(machine, node->children[i], &operands[i]);
    for (unsigned lane = 0; lane < node->type.lanes; lane++) {
        uint64_t of_lane[3] = {0};
        for (size_t i = 0; i < node->child_count; i++)
            of_lane[i] = operands[i].lanes[lane];
        if (!operation_apply(node->operation, node->children[0]->type.scalar, node->type.lanes > 1, of_lane,
                             &value->lanes[lane]))
            machine_reject(machine, undefined);
    }
}

static void evaluate_vector(Machine *machine, Node *node, Value *value) {
    unsigned filled = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        Value part;
        machine_evaluate(machine, node->children[i], &part);
        memcpy(value->lanes + filled, part.lanes, node->children[i]->type.lanes * sizeof(uint64_t));
        filled += node->children[i]->type.lanes;
    }
    for (; filled < node->type.lanes; filled++)
        value->lanes[filled] = value->lanes[0];
}

static void evaluate_reshaping(Machine *machine, Node *node, Value *value) {
    Value operand;
    machine_evaluate(machine, node->children[0], &operand);
    for (unsigned lane = 0; lane < node->type.lanes; lane++) {
        uint64_t *result = &value->lanes[lane];
        *result = operand.lanes[node->kind == NODE_SWIZZLE ? node->value >> 4 * lane & 15 : lane];
        if (node->kind == NODE_CONVERT && !operation_convert(node->children[0]->type.scalar,
                                                             node->type.scalar, node->form, *result, result))
            machine_reject(machine, undefined);
    }
}

void machine_evaluate(Machine *machine, Node *node, Value *value) {
    unsigned lanes = node->type.lanes;
    machine->work += lanes;
    /* In a rejected program the operations leave their results unset. */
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
        machine_evaluate(machine, node->children[machine_scalar(machine, node->children[0]) ? 1 : 2], value);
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

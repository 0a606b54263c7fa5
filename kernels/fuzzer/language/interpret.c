/* The items of a group go through the statements in step, under a mask. So they meet at a barrier only if
 * they reach it in the same trip of each loop and through the same calls, which is the
 * specification's rule. */
#include "kernels/fuzzer/language/interpret.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/fuzzer/language/machine.h"
#include "kernels/fuzzer/language/scope.h"

/* In lanes evaluated: about a second. */
#define WORK_LIMIT UINT64_C(100000000)
enum { MASK_WORDS = MAX_GROUP_ITEMS / 64, UNFUELLED_TRIP_LIMIT = 1000 };

typedef struct {
    uint64_t words[MASK_WORDS];
} Mask;

/* Where the items that have jumped wait, and where a helper's result goes. */
typedef struct {
    Mask *broken, *continued, *gone;
    Value *results; /* by item */
} Exits;

static void mask_add(Mask *mask, unsigned item) {
    mask->words[item / 64] |= UINT64_C(1) << item % 64;
}

static void mask_join(Mask *mask, Mask other) {
    for (size_t i = 0; i < MASK_WORDS; i++)
        mask->words[i] |= other.words[i];
}

static Mask mask_without(Mask mask, Mask other) {
    for (size_t i = 0; i < MASK_WORDS; i++)
        mask.words[i] &= ~other.words[i];
    return mask;
}

static unsigned mask_count(Mask mask) {
    unsigned count = 0;
    for (size_t i = 0; i < MASK_WORDS; i++)
        count += (unsigned)__builtin_popcountll(mask.words[i]);
    return count;
}

/* Takes the next item out of the mask and makes it current. */
static bool next_item(Machine *machine, Mask *left) {
    for (unsigned i = 0; i < MASK_WORDS; i++)
        if (left->words[i]) {
            machine->item = 64 * i + (unsigned)__builtin_ctzll(left->words[i]);
            left->words[i] &= left->words[i] - 1;
            return true;
        }
    return false;
}

#define FOR_EACH_ITEM(machine, mask) for (Mask left = (mask); next_item(machine, &left);)

/* Returns the items that come out at the statement's end. */
static Mask run(Machine *machine, Node *node, Mask active, Exits exits);

static void store(Machine *machine, Node *target, const Value *value) {
    memcpy(machine_locate(machine, target, ACCESS_WRITE), value->lanes,
           target->type.lanes * sizeof(uint64_t));
}

static void evaluate_into(Machine *machine, Node *node, uint64_t *cells) {
    Value value;
    if (!node->type.lanes) {
        memmove(cells, machine_private(machine, node->variable), machine->record_size * sizeof *cells);
        return;
    }
    machine_evaluate(machine, node, &value);
    memcpy(cells, value.lanes, node->type.lanes * sizeof *cells);
}

static void declare(Machine *machine, Node *node) {
    Layout layout = machine->program->variables[node->variable].layout;
    size_t size = layout.type.lanes ? (size_t)layout.type.lanes * layout.count : machine->record_size;
    uint64_t *cells = machine_private(machine, node->variable);
    memset(cells, 0, size * sizeof *cells);
    for (size_t i = 0; i < node->child_count; i++)
        evaluate_into(machine, node->children[i],
                      cells + (layout.type.lanes ? i * layout.type.lanes : machine->member_offsets[i]));
}

static void update_atomically(Machine *machine, Node *node) {
    Node *target = node->children[0];
    uint64_t operand = machine_scalar(machine, node->children[1]);
    uint64_t *cell = machine_locate(machine, target, ACCESS_ATOMIC);
    *cell = machine_apply(machine, machine->program->variables[target->variable].atomic, target->type.scalar,
                          *cell, operand);
}

static void assign(Machine *machine, Node *target, Node *source) {
    if (!target->type.lanes) {
        evaluate_into(machine, source, machine_private(machine, target->variable));
        return;
    }
    Value value;
    machine_evaluate(machine, source, &value);
    store(machine, target, &value);
}

static void run_simple(Machine *machine, Node *node) {
    if (node->kind == NODE_DECLARE)
        declare(machine, node);
    else if (node->kind == NODE_ATOMIC)
        update_atomically(machine, node);
    else
        assign(machine, node->children[0], node->children[1]);
}

static Mask those_where(Machine *machine, Node *condition, Mask active) {
    Mask chosen = {0};
    FOR_EACH_ITEM(machine, active) {
        if (machine_scalar(machine, condition))
            mask_add(&chosen, machine->item);
    }
    return chosen;
}

static Mask those_going_on(Machine *machine, Node *loop, Mask active) {
    if (loop->kind != NODE_FOR)
        return those_where(machine, loop->children[0], active);
    Mask chosen = {0};
    FOR_EACH_ITEM(machine, active) {
        if (machine_apply(machine, loop->operation, loop->children[0]->type.scalar,
                          *machine_private(machine, loop->variable),
                          machine_scalar(machine, loop->children[1])))
            mask_add(&chosen, machine->item);
    }
    return chosen;
}

static void step_counter(Machine *machine, Node *loop) {
    uint64_t *counter = machine_private(machine, loop->variable);
    *counter =
        machine_apply(machine, loop->operation == OP_GREATER ? OP_SUBTRACT : OP_ADD,
                      loop->children[0]->type.scalar, *counter, machine_scalar(machine, loop->children[2]));
}

static Mask run_loop(Machine *machine, Node *loop, Mask active, Exits exits) {
    Mask finished = {0}, continued;
    exits.broken = &finished;
    exits.continued = &continued;
    if (loop->kind == NODE_FOR) {
        FOR_EACH_ITEM(machine, active) {
            evaluate_into(machine, loop->children[0], machine_private(machine, loop->variable));
        }
    }
    bool has_fuel = loop->form != FUEL_NONE;
    uint64_t limit = has_fuel ? machine->program->variables[VARIABLE_FUEL].value : UNFUELLED_TRIP_LIMIT;
    for (uint64_t trip = 0; trip < limit && mask_count(active); trip++) {
        Mask going_on = loop->kind == NODE_DO && !trip ? active : those_going_on(machine, loop, active);
        mask_join(&finished, mask_without(active, going_on));
        continued = (Mask){0};
        active = run(machine, loop->children[loop->child_count - 1], going_on, exits);
        mask_join(&active, continued);
        if (loop->kind == NODE_FOR) {
            FOR_EACH_ITEM(machine, active) {
                step_counter(machine, loop);
            }
        }
    }
    if (!has_fuel && mask_count(active))
        machine_reject(machine, "a loop does not end");
    mask_join(&finished, active);
    return finished;
}

static Mask run_switch(Machine *machine, Node *node, Mask active, Exits exits) {
    size_t last = node->child_count - 2;
    Mask *entering = xcalloc(last + 1, sizeof *entering), broken = {0}, running = {0};
    FOR_EACH_ITEM(machine, active) {
        uint64_t selector = machine_scalar(machine, node->children[0]);
        mask_add(&entering[selector < last ? selector : last], machine->item);
    }
    exits.broken = &broken;
    for (size_t i = 0; i <= last; i++) {
        mask_join(&running, entering[i]);
        running = run(machine, node->children[i + 1], running, exits);
    }
    free(entering);
    mask_join(&running, broken);
    return running;
}

static void run_call(Machine *machine, Node *call, Mask active) {
    const Function *function = &machine->program->functions[call->value];
    for (unsigned i = 0; i < function->parameter_count; i++) {
        unsigned parameter = function->parameters[i];
        if (machine->program->variables[parameter].space == SPACE_POINTER) {
            machine->offsets[parameter] = machine->offsets[call->children[i + 1]->variable];
        } else {
            FOR_EACH_ITEM(machine, active) {
                evaluate_into(machine, call->children[i + 1], machine_private(machine, parameter));
            }
        }
    }
    Value *results = xcalloc(machine->group_items, sizeof *results);
    run(machine, function->body, active, (Exits){.results = results});
    FOR_EACH_ITEM(machine, active) {
        store(machine, call->children[0], &results[machine->item]);
    }
    free(results);
}

static void run_collective(Machine *machine, Node *node, Mask active) {
    Type type = node->children[1]->type.scalar;
    Operation operation = node->operation;
    uint64_t before[MAX_GROUP_ITEMS + 1] = {0}, operands[MAX_GROUP_ITEMS] = {0};
    unsigned count = machine->group_items, true_count = 0;
    before[0] = operation == OP_MIN ? type_highest(type) : operation == OP_MAX ? type_lowest(type) : 0;
    FOR_EACH_ITEM(machine, active) {
        unsigned item = machine->item;
        operands[item] = machine_scalar(machine, node->children[1]);
        true_count += operands[item] != 0;
        before[item + 1] = machine_apply(machine, operation, type, before[item], operands[item]);
    }
    FOR_EACH_ITEM(machine, active) {
        const uint64_t answers[] = {
            [COLLECTIVE_REDUCE] = before[count],
            [COLLECTIVE_INCLUSIVE] = before[machine->item + 1],
            [COLLECTIVE_EXCLUSIVE] = before[machine->item],
            [COLLECTIVE_FIRST] = operands[0],
            [COLLECTIVE_LAST] = operands[count - 1],
            [COLLECTIVE_ANY] = true_count > 0,
            [COLLECTIVE_ALL] = true_count == count,
        };
        store(machine, node->children[0], &(Value){{answers[node->form]}});
    }
}

static void run_together(Machine *machine, Node *node, Mask active) {
    if (mask_count(active) != machine->group_items) {
        machine_reject(machine, "not all items of a group reach a barrier or a collective");
    } else if (node->kind == NODE_COLLECTIVE) {
        run_collective(machine, node, active);
    } else {
        machine->local_epoch += (node->form & FENCE_LOCAL) != 0;
        machine->global_epoch += (node->form & FENCE_GLOBAL) != 0;
    }
}

static void run_jump(Machine *machine, Node *node, Mask active, Exits exits) {
    Mask *waiting = node->kind == NODE_BREAK      ? exits.broken
                    : node->kind == NODE_CONTINUE ? exits.continued
                    : node->kind == NODE_GOTO     ? exits.gone
                                                  : NULL;
    if (waiting)
        mask_join(waiting, active);
    if (!node->child_count)
        return;
    assert(exits.results);
    FOR_EACH_ITEM(machine, active) {
        machine_evaluate(machine, node->children[0], &exits.results[machine->item]);
    }
}

static Mask run(Machine *machine, Node *node, Mask active, Exits exits) {
    if (++machine->work > WORK_LIMIT)
        machine_reject(machine, "it takes too long");
    if (machine->invalid_reason || !mask_count(active))
        return (Mask){0};
    Mask others = {0};
    switch (node->kind) {
    case NODE_BLOCK:
        for (size_t i = 0; i < node->child_count; i++)
            active = run(machine, node->children[i], active, exits);
        break;
    case NODE_IF: {
        Mask chosen = those_where(machine, node->children[0], active);
        others = run(machine, node->children[1], chosen, exits);
        active = run(machine, node->children[2], mask_without(active, chosen), exits);
        break;
    }
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        return run_loop(machine, node, active, exits);
    case NODE_SWITCH:
        return run_switch(machine, node, active, exits);
    case NODE_LABELLED:
        exits.gone = &others;
        active = run(machine, node->children[0], active, exits);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_GOTO:
    case NODE_RETURN:
        run_jump(machine, node, active, exits);
        return (Mask){0};
    case NODE_BARRIER:
    case NODE_COLLECTIVE:
        run_together(machine, node, active);
        break;
    case NODE_CALL:
        run_call(machine, node, active);
        break;
    default:
        FOR_EACH_ITEM(machine, active) {
            run_simple(machine, node);
        }
    }
    mask_join(&active, others);
    return active;
}

const char *interpret(const Program *program, Answers *answers) {
    const char *invalid_reason = scope_invalid_reason(program);
    if (invalid_reason)
        return invalid_reason;
    Machine machine;
    machine_open(&machine, program);
    Mask everyone = {0};
    for (unsigned item = 0; item < machine.group_items; item++)
        mask_add(&everyone, item);
    const unsigned *groups = program->launch.groups;
    for (unsigned group = 0; group < groups[0] * groups[1] * groups[2]; group++) {
        machine_begin_group(&machine, group);
        run(&machine, program->functions[KERNEL_FUNCTION].body, everyone, (Exits){0});
    }
    for (unsigned i = 0; answers && !machine.invalid_reason && i < MAX_VARIABLES; i++) {
        bool is_output = program->variables[i].space == SPACE_OUTPUT;
        answers->outputs[i] = is_output ? machine.shared_cells[i] : NULL;
        answers->reaches[i] = machine.reaches[i] ? machine.reaches[i] : 1;
        if (is_output)
            machine.shared_cells[i] = NULL;
    }
    machine_close(&machine);
    return machine.invalid_reason;
}

void answers_clear(Answers *answers) {
    for (size_t i = 0; i < MAX_VARIABLES; i++)
        free(answers->outputs[i]);
    *answers = (Answers){0};
}

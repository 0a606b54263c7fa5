/* Finds the variables that no output and no condition depends on, and removes them. */
#include "fuzz/edits.h"

typedef struct {
    const Program *program;
    bool is_live[MAX_VARIABLES], grew;
} Liveness;

static void mark_live(Node *node, void *context) {
    Liveness *liveness = context;
    if (node->kind == NODE_PLACE && !liveness->is_live[node->variable])
        liveness->is_live[node->variable] = liveness->grew = true;
}

static bool is_dead(const Liveness *liveness, const Node *node) {
    bool only_writes = node->kind == NODE_DECLARE || node->kind == NODE_ASSIGN || node->kind == NODE_ATOMIC;
    unsigned variable = !only_writes                 ? 0
                        : node->kind == NODE_DECLARE ? node->variable
                                                     : node_target(node)->variable;
    return only_writes && !liveness->is_live[variable] &&
           liveness->program->variables[variable].space != SPACE_POINTER;
}

static void mark_operands(Node *node, void *context) {
    for (size_t i = 0; node_is_statement(node) && !is_dead(context, node) && i < node->kid_count; i++)
        if (!node_is_statement(node->kids[i]))
            node_visit(node->kids[i], mark_live, context);
}

static void remove_dead(Node *node, void *context) {
    Liveness *liveness = context;
    for (size_t i = node->kid_count; i-- > 0;)
        if (is_dead(liveness, node->kids[i])) {
            node_free(node_take(node, i));
            liveness->grew = true;
        }
}

bool edit_sweep(Program *program, unsigned kept_output) {
    Liveness liveness = {.program = program, .grew = true};
    for (unsigned i = 0; i < program->variable_count; i++)
        liveness.is_live[i] = kept_output ? i == kept_output : program->variables[i].space == SPACE_OUTPUT;
    while (liveness.grew) {
        liveness.grew = false;
        program_visit(program, KERNEL_FUNCTION, mark_operands, &liveness);
    }
    program_visit(program, KERNEL_FUNCTION, remove_dead, &liveness);
    return liveness.grew;
}

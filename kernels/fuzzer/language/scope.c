#include "kernels/fuzzer/language/scope.h"

typedef struct {
    const Program *program;
    const Function *function;
    bool declared[MAX_VARIABLES], visible[MAX_VARIABLES];
    const char *invalid_reason;
} Scope;

typedef struct {
    bool loop, breakable, label;
} Targets;

/* The interpreter has one storage slot for each variable, so none may be declared twice. */
static void declare(Scope *scope, unsigned variable) {
    if (scope->declared[variable])
        scope->invalid_reason = "a variable is declared twice";
    scope->declared[variable] = scope->visible[variable] = true;
}

static bool has_target(const Scope *scope, const Node *jump, Targets targets) {
    if (jump->kind == NODE_RETURN)
        return value_type_equal(jump->child_count ? jump->children[0]->type : NO_TYPE,
                                scope->function->result);
    return jump->kind == NODE_BREAK  ? targets.breakable
           : jump->kind == NODE_GOTO ? targets.label
                                     : targets.loop;
}

static void check(Scope *scope, const Node *node, Targets targets) {
    if (node->kind == NODE_PLACE && scope->program->variables[node->variable].space < SPACE_LOCAL &&
        !scope->visible[node->variable])
        scope->invalid_reason = "a variable is used outside its scope";
    if (node->kind >= NODE_BREAK && node->kind <= NODE_RETURN && !has_target(scope, node, targets))
        scope->invalid_reason = "a jump has nowhere to go";
    targets.loop |= node_is_loop(node);
    targets.breakable |= node_is_loop(node) || node->kind == NODE_SWITCH;
    targets.label |= node->kind == NODE_LABELLED;
    for (size_t i = 0; i < node->child_count; i++) {
        check(scope, node->children[i], targets);
        if (node->kind == NODE_FOR && i == 0)
            declare(scope, node->variable);
    }
    if (node->kind == NODE_DECLARE)
        declare(scope, node->variable);
    if (node->kind == NODE_FOR)
        scope->visible[node->variable] = false;
    for (size_t i = 0; node->kind == NODE_BLOCK && i < node->child_count; i++)
        if (node->children[i]->kind == NODE_DECLARE)
            scope->visible[node->children[i]->variable] = false;
}

const char *scope_invalid_reason(const Program *program) {
    Scope scope = {.program = program};
    bool called[MAX_FUNCTIONS];
    program_find_called(program, KERNEL_FUNCTION, called);
    for (unsigned number = 0; number < MAX_FUNCTIONS; number++) {
        const Function *function = scope.function = &program->functions[number];
        if (!called[number])
            continue;
        for (unsigned i = 0; i < function->parameter_count; i++)
            declare(&scope, function->parameters[i]);
        check(&scope, function->body, (Targets){0});
        for (unsigned i = 0; i < function->parameter_count; i++)
            scope.visible[function->parameters[i]] = false;
        const Node *body = function->body;
        if (function->result.lanes &&
            (!body->child_count || body->children[body->child_count - 1]->kind != NODE_RETURN))
            scope.invalid_reason = "a helper does not end with a return";
    }
    return scope.invalid_reason;
}

#include "kernels/fuzzer/language/edits.h"

#include <assert.h>

static void site_replace(const EditSite *site, Node *replacement) {
    node_free(site->node);
    site->parent->children[site->at] = replacement;
}

/* Puts the statements of `block`, which it takes, in the node's place. */
static void splice(const EditSite *site, Node *block) {
    node_free(node_take(site->parent, site->at));
    while (block->child_count)
        node_insert(site->parent, site->at, node_take(block, block->child_count - 1));
    node_free(block);
}

typedef struct {
    unsigned variable;
    const Node *value; /* for its reads; with NULL, what each last saw */
    bool removes_writes;
} Substitution;

static bool is_only_for(const Node *statement, unsigned variable) {
    if (statement->kind == NODE_DECLARE)
        return statement->variable == variable;
    return (statement->kind == NODE_ASSIGN || statement->kind == NODE_ATOMIC) &&
           node_target(statement)->variable == variable;
}

static void substitute_children(Node *node, void *context) {
    const Substitution *change = context;
    for (size_t i = node->child_count; i-- > 0;) {
        Node *child = node->children[i];
        if (change->removes_writes && is_only_for(child, change->variable)) {
            node_free(node_take(node, i));
        } else if (child->kind == NODE_PLACE && child->variable == change->variable && !child->is_target &&
                   child->type.lanes) {
            node->children[i] =
                change->value ? node_copy(change->value) : node_literal(child->type, child->seen);
            node_free(child);
        }
    }
}

static void substitute(Program *program, Substitution change) {
    program_visit(program, KERNEL_FUNCTION, substitute_children, &change);
}

bool edit_remove_statement(const EditSite *site, unsigned choice) {
    (void)choice;
    Node *node = site->node;
    if (node->kind == NODE_DECLARE)
        return edit_remove_variable(site, 0);
    if (node->kind == NODE_BLOCK && site->parent->kind == NODE_SWITCH && site->parent->child_count > 2) {
        node_free(node_take(site->parent, site->at));
        return true;
    }
    if (site->parent->kind != NODE_BLOCK)
        return false;
    node_free(node_take(site->parent, site->at));
    return true;
}

bool edit_remove_variable(const EditSite *site, unsigned choice) {
    (void)choice;
    Node *node = site->node;
    bool is_tile = node->kind == NODE_PLACE && site->program->variables[node->variable].space == SPACE_LOCAL;
    if (node->kind != NODE_DECLARE && !is_tile)
        return false;
    substitute(site->program, (Substitution){node->variable, NULL, true});
    return true;
}

typedef struct {
    unsigned variable;
    bool is_read;
} VariableSearch;

static void note_read(Node *node, void *context) {
    VariableSearch *search = context;
    search->is_read |= node->kind == NODE_PLACE && node->variable == search->variable;
}

static bool mentions(Node *node, unsigned variable) {
    VariableSearch search = {variable, false};
    node_visit(node, note_read, &search);
    return search.is_read;
}

/* With choice 1, a value that is assigned right after the declaration becomes its first value instead. */
bool edit_inline_variable(const EditSite *site, unsigned choice) {
    Node *node = site->node;
    if (node->kind != NODE_DECLARE || !site->program->variables[node->variable].layout.type.lanes)
        return false;
    if (choice == 0) {
        Node *value = node_copy(node->children[0]);
        substitute(site->program, (Substitution){node->variable, value, true});
        node_free(value);
        return true;
    }
    Node *block = site->parent;
    size_t at = site->at + 1;
    while (at < block->child_count && !mentions(block->children[at], node->variable))
        at++;
    Node *next = at < block->child_count ? block->children[at] : NULL;
    if (!next || next->kind != NODE_ASSIGN || next->children[0]->kind != NODE_PLACE ||
        next->children[0]->variable != node->variable)
        return false;
    substitute_children(next, &(Substitution){node->variable, node->children[0], false});
    node_visit(next->children[1], substitute_children,
               &(Substitution){node->variable, node->children[0], false});
    node_free(node->children[0]);
    node->children[0] = node_take(next, 1);
    node_free(next);
    block->children[at] = node;
    node_take(block, site->at);
    return true;
}

static void remove_breaks(Node *node, NodeKind also) {
    for (size_t i = node->child_count; i-- > 0;) {
        NodeKind kind = node->children[i]->kind;
        if (kind == NODE_BREAK || kind == also)
            node_free(node_take(node, i));
        else if (kind == NODE_IF || kind == NODE_BLOCK || kind == NODE_LABELLED)
            remove_breaks(node->children[i], also);
    }
}

/* Keeps only the numbered block of a statement, counted from its last. */
bool edit_unwrap(const EditSite *site, unsigned choice) {
    Node *node = site->node;
    if (site->parent->kind != NODE_BLOCK || choice >= node->child_count ||
        node->children[node->child_count - 1 - choice]->kind != NODE_BLOCK)
        return false;
    Node *block = node_take(node, node->child_count - 1 - choice);
    if (node->kind == NODE_FOR)
        node_visit(block, substitute_children, &(Substitution){node->variable, node->children[0], false});
    if (node_is_loop(node) || node->kind == NODE_SWITCH)
        remove_breaks(block, node_is_loop(node) ? NODE_CONTINUE : NODE_BREAK);
    splice(site, block);
    return true;
}

static void rename_record(Node *node, void *context) {
    const unsigned *names = context;
    if (node->kind == NODE_PLACE && node->variable == names[0])
        node->variable = names[1];
}

/* A return from the middle of the helper becomes one from its caller. */
static void retype_return(Node *node, void *context) {
    const ValueType *result = context;
    if (node->kind != NODE_RETURN || !node->child_count || value_type_equal(node->children[0]->type, *result))
        return;
    node_free(node_take(node, 0));
    if (result->lanes)
        node_add(node, node_literal(*result, 0));
}

/* With choice 1 its value is kept as it was last seen, and its body is not. */
bool edit_inline_call(const EditSite *site, unsigned choice) {
    Node *call = site->node;
    if (call->kind != NODE_CALL && (call->kind != NODE_COLLECTIVE || !choice))
        return false;
    if (choice) {
        Node *target = node_take(call, 0);
        Node *value = call->kind == NODE_COLLECTIVE ? node_take(call, 0) : node_literal(target->type, 1);
        site_replace(site, node_new(NODE_ASSIGN, NO_TYPE, target, value));
        return true;
    }
    const Function *function = &site->program->functions[call->value];
    Node *body = node_copy(function->body), *last = node_take(body, body->child_count - 1);
    node_visit(body, retype_return, &site->program->functions[site->function].result);
    node_add(body, node_new(NODE_ASSIGN, NO_TYPE, node_copy(call->children[0]), node_take(last, 0)));
    node_free(last);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        Node *argument = call->children[i + 1];
        if (!argument->type.lanes) {
            node_visit(body, rename_record, (unsigned[]){function->parameters[i], argument->variable});
            continue;
        }
        node_insert(body, 0, node_new(NODE_DECLARE, NO_TYPE, node_copy(argument)));
        body->children[0]->variable = function->parameters[i];
    }
    splice(site, body);
    return true;
}

static void drop_argument(Node *node, void *context) {
    const unsigned *where = context;
    if (node->kind == NODE_CALL && node->value == where[0])
        node_free(node_take(node, where[1] + 1));
}

bool edit_drop_argument(const EditSite *site, unsigned choice) {
    if (site->node->kind != NODE_CALL || choice + 1 >= site->node->child_count)
        return false;
    unsigned where[] = {(unsigned)site->node->value, choice};
    Function *function = &site->program->functions[where[0]];
    substitute(site->program, (Substitution){function->parameters[choice], NULL, true});
    for (size_t i = 0; i < MAX_FUNCTIONS; i++)
        if (site->program->functions[i].body)
            node_visit(site->program->functions[i].body, drop_argument, where);
    for (unsigned i = choice; i + 1 < function->parameter_count; i++)
        function->parameters[i] = function->parameters[i + 1];
    function->parameter_count--;
    return true;
}

/* Uses of another type than the variable's new one cannot stay. */
static void redirect(Node *node, void *context) {
    const Node *declaration = context;
    for (size_t i = node->child_count; i-- > 0;) {
        Node *child = node->children[i];
        const Node *place = node_is_statement(child) ? node_target(child) : child;
        if (!place || place->kind != NODE_PLACE || place->variable != declaration->variable)
            continue;
        if (value_type_equal(place->type, declaration->children[0]->type)) {
            while (child == place && child->child_count)
                node_free(node_take(child, 0));
            child->value = child == place ? 0 : child->value;
        } else if (child != place) {
            node_free(node_take(node, i));
        } else {
            node->children[i] = node_literal(child->type, child->seen);
            node_free(child);
        }
    }
}

static void note_whole_use(Node *node, void *context) {
    VariableSearch *search = context;
    search->is_read |= node->kind == NODE_PLACE && node->variable == search->variable && !node->type.lanes;
}

/* An array becomes its numbered element, a record its numbered member, and nothing stays volatile. */
bool edit_plain_variable(const EditSite *site, unsigned choice) {
    Node *node = site->node;
    if (node->kind != NODE_DECLARE || choice >= node->child_count)
        return false;
    Variable *variable = &site->program->variables[node->variable];
    VariableSearch whole = {node->variable, false};
    program_visit(site->program, KERNEL_FUNCTION, note_whole_use, &whole);
    if (whole.is_read || (variable->layout.type.lanes && !variable->layout.count && !variable->is_volatile))
        return false;
    Node *value = node_take(node, choice);
    while (node->child_count)
        node_free(node_take(node, 0));
    node_add(node, value);
    *variable = (Variable){.layout.type = value->type};
    program_visit(site->program, KERNEL_FUNCTION, redirect, node);
    return true;
}

/* Puts a statement at the site that stores a copy of the value in a new output, which becomes the only one.
 */
static void observe(const EditSite *site, const Node *value) {
    Program *program = site->program;
    unsigned output = program_add_variable(
        program, (Variable){.space = SPACE_OUTPUT, .layout = {value->type, launch_items(&program->launch)}});
    Node *place = program_place(program, output, 0, program_place(program, VARIABLE_ID, 0, NULL));
    place->is_target = true;
    node_insert(site->parent, site->at, node_new(NODE_ASSIGN, NO_TYPE, place, node_copy(value)));
    edit_remove_dead(program, output);
}

/* A value goes straight to an output, so that all that lay between can go. */
bool edit_observe_early(const EditSite *site, unsigned choice) {
    (void)choice;
    Program *program = site->program;
    Node *node = site->node;
    bool is_own = node->kind == NODE_DECLARE ||
                  (node_target(node) && node->kind != NODE_CALL && node->kind != NODE_COLLECTIVE &&
                   (program->variables[node_target(node)->variable].space != SPACE_OUTPUT ||
                    node->kind == NODE_ATOMIC));
    ValueType type = is_own ? node->children[node->child_count - 1]->type : NO_TYPE;
    if (!type.lanes || type.lanes == 3 || program->variable_count == MAX_VARIABLES)
        return false;
    observe(site, node->children[node->child_count - 1]);
    return true;
}

/* A branch gives way to an output of its condition, so that a wrong value is found as one however it was
 * used. */
bool edit_observe_condition(const EditSite *site, unsigned choice) {
    (void)choice;
    NodeKind kind = site->node->kind;
    if ((kind != NODE_IF && kind != NODE_SWITCH && kind != NODE_WHILE && kind != NODE_DO &&
         kind != NODE_FOR) ||
        site->program->variable_count == MAX_VARIABLES)
        return false;
    /* The second child of a `for` is its bound. */
    Node *branch = node_take(site->parent, site->at);
    observe(site, branch->children[kind == NODE_FOR]);
    node_free(branch);
    return true;
}

bool edit_drop_fuel(const EditSite *site, unsigned choice) {
    (void)choice;
    if (!node_is_loop(site->node) || site->node->form == FUEL_NONE)
        return false;
    site->node->form = FUEL_NONE;
    return true;
}

static bool is_value(const EditSite *site) {
    return !node_is_statement(site->node) && site->node->type.lanes && !site->node->is_target;
}

static uint64_t bits_of(Type type, unsigned number) {
    return type_is_float(type) ? type_from_double(type, number) : number;
}

/* Choice 0 is the value that it last had, and the others are 0 and 1. */
bool edit_to_literal(const EditSite *site, unsigned choice) {
    Node *node = site->node;
    if (!is_value(site) || node->kind == NODE_LITERAL)
        return false;
    uint64_t bits = choice ? bits_of(node->type.scalar, choice - 1) : node->seen;
    if (type_is_float(node->type.scalar) && !float_is_portable(node->type.scalar, bits))
        return false;
    site_replace(site, node_literal(node->type, bits));
    return true;
}

bool edit_smaller_literal(const EditSite *site, unsigned choice) {
    Node *node = site->node;
    if (node->kind != NODE_LITERAL || node->value == bits_of(node->type.scalar, choice))
        return false;
    node->value = bits_of(node->type.scalar, choice);
    return true;
}

/* The numbered operand takes the node's place. Choice 3 is its first operand's first, as under two casts. */
bool edit_to_operand(const EditSite *site, unsigned choice) {
    Node *holder = choice < 3 ? site->node : site->node->child_count ? site->node->children[0] : NULL;
    ValueType type = site->node->type;
    if (!is_value(site) || !holder || choice % 3 >= holder->child_count)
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
bool edit_to_index(const EditSite *site, unsigned choice) {
    (void)choice;
    ValueType type = site->node->type;
    if (!is_value(site) || type.lanes > 1)
        return false;
    site_replace(site, node_convert(program_place(site->program, VARIABLE_ID, 0, NULL), type.scalar));
    return true;
}

/* Takes ownership of the node. */
static Node *to_scalars(Node *node) {
    for (size_t i = 0; i < node->child_count; i++)
        node->children[i] = to_scalars(node->children[i]);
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

bool edit_to_scalars(const EditSite *site, unsigned choice) {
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

enum { STYLE_COUNT = 9, WHOLE_EDIT_COUNT = 4, EDITS_FOR_A_DIMENSION = 9 };
static_assert(LAST_STYLE == 1 << (STYLE_COUNT - 1), "each style has an edit");
static_assert(LAUNCH_EDIT_COUNT == STYLE_COUNT + WHOLE_EDIT_COUNT + 3 * EDITS_FOR_A_DIMENSION,
              "none is left out");

static void note_collective(Node *node, void *found) {
    *(bool *)found |= node->kind == NODE_COLLECTIVE;
}

static bool drop_style(Program *program, ProgramStyle style) {
    bool is_needed = false;
    if (style == STYLE_NEWEST_LANGUAGE)
        program_visit(program, KERNEL_FUNCTION, note_collective, &is_needed);
    if (is_needed || !(program->styles & style))
        return false;
    program->styles &= ~(unsigned)style;
    return true;
}

static bool lower(unsigned *number, unsigned wanted) {
    if (*number <= wanted)
        return false;
    *number = wanted;
    return true;
}

static bool edit_whole(Launch *launch, size_t number) {
    bool changed = false;
    if (number == 0) {
        for (size_t i = 0; i < 3; i++)
            changed |= lower(&launch->offset[i], 0);
    } else if (number == 1) {
        for (size_t i = 0; i < 3; i++)
            changed |= lower(&launch->groups[i], 1);
    } else if (number == 2 && launch->dimensions > 1) {
        unsigned items = launch_group_items(launch);
        *launch = (Launch){1, {items, 1, 1}, {launch_items(launch) / items, 1, 1}, {launch->offset[0], 0, 0}};
        changed = true;
    } else if (number == 3 && launch->dimensions > 1) {
        unsigned last = launch->dimensions - 1;
        changed = launch->local[last] == 1 && launch->groups[last] == 1 && !launch->offset[last];
        launch->dimensions -= changed;
    }
    return changed;
}

bool edit_launch(Program *program, size_t number) {
    static const unsigned sizes[EDITS_FOR_A_DIMENSION - 2] = {1, 2, 3, 4, 8, 16, 64};
    if (number < WHOLE_EDIT_COUNT)
        return edit_whole(&program->launch, number);
    number -= WHOLE_EDIT_COUNT;
    if (number < STYLE_COUNT)
        return drop_style(program, 1U << number);
    size_t dimension = (number - STYLE_COUNT) / EDITS_FOR_A_DIMENSION;
    size_t which = (number - STYLE_COUNT) % EDITS_FOR_A_DIMENSION;
    if (which < 2)
        return lower(&program->launch.groups[dimension], 1 + (unsigned)which);
    return lower(&program->launch.local[dimension], sizes[which - 2]);
}

/* Finds the variables that no output and no condition depends on, and removes them. */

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
    for (size_t i = 0; node_is_statement(node) && !is_dead(context, node) && i < node->child_count; i++)
        if (!node_is_statement(node->children[i]))
            node_visit(node->children[i], mark_live, context);
}

static void remove_dead(Node *node, void *context) {
    Liveness *liveness = context;
    for (size_t i = node->child_count; i-- > 0;)
        if (is_dead(liveness, node->children[i])) {
            node_free(node_take(node, i));
            liveness->grew = true;
        }
}

bool edit_remove_dead(Program *program, unsigned kept_output) {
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

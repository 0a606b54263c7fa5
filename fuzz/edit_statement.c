#include "fuzz/edits.h"

void site_replace(const Site *site, Node *replacement) {
    node_free(site->node);
    site->parent->kids[site->at] = replacement;
}

/* Puts the statements of `block`, which it takes, in the node's place. */
static void splice(const Site *site, Node *block) {
    node_free(node_take(site->parent, site->at));
    while (block->kid_count)
        node_insert(site->parent, site->at, node_take(block, block->kid_count - 1));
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

static void substitute_kids(Node *node, void *context) {
    const Substitution *change = context;
    for (size_t i = node->kid_count; i-- > 0;) {
        Node *kid = node->kids[i];
        if (change->removes_writes && is_only_for(kid, change->variable)) {
            node_free(node_take(node, i));
        } else if (kid->kind == NODE_PLACE && kid->variable == change->variable && !kid->is_target &&
                   kid->type.lanes) {
            node->kids[i] = change->value ? node_copy(change->value) : node_literal(kid->type, kid->seen);
            node_free(kid);
        }
    }
}

static void substitute(Program *program, Substitution change) {
    program_visit(program, KERNEL_FUNCTION, substitute_kids, &change);
}

bool edit_remove_statement(const Site *site, unsigned choice) {
    (void)choice;
    Node *node = site->node;
    if (node->kind == NODE_DECLARE)
        return edit_remove_variable(site, 0);
    if (node->kind == NODE_BLOCK && site->parent->kind == NODE_SWITCH && site->parent->kid_count > 2) {
        node_free(node_take(site->parent, site->at));
        return true;
    }
    if (site->parent->kind != NODE_BLOCK)
        return false;
    node_free(node_take(site->parent, site->at));
    return true;
}

bool edit_remove_variable(const Site *site, unsigned choice) {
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
} Search;

static void note_read(Node *node, void *context) {
    Search *search = context;
    search->is_read |= node->kind == NODE_PLACE && node->variable == search->variable;
}

static bool mentions(Node *node, unsigned variable) {
    Search search = {variable, false};
    node_visit(node, note_read, &search);
    return search.is_read;
}

/* With choice 1, a value that is assigned right after the declaration becomes its first value instead. */
bool edit_inline_variable(const Site *site, unsigned choice) {
    Node *node = site->node;
    if (node->kind != NODE_DECLARE || !site->program->variables[node->variable].layout.type.lanes)
        return false;
    if (choice == 0) {
        Node *value = node_copy(node->kids[0]);
        substitute(site->program, (Substitution){node->variable, value, true});
        node_free(value);
        return true;
    }
    Node *block = site->parent;
    size_t at = site->at + 1;
    while (at < block->kid_count && !mentions(block->kids[at], node->variable))
        at++;
    Node *next = at < block->kid_count ? block->kids[at] : NULL;
    if (!next || next->kind != NODE_ASSIGN || next->kids[0]->kind != NODE_PLACE ||
        next->kids[0]->variable != node->variable)
        return false;
    substitute_kids(next, &(Substitution){node->variable, node->kids[0], false});
    node_visit(next->kids[1], substitute_kids, &(Substitution){node->variable, node->kids[0], false});
    node_free(node->kids[0]);
    node->kids[0] = node_take(next, 1);
    node_free(next);
    block->kids[at] = node;
    node_take(block, site->at);
    return true;
}

static void remove_breaks(Node *node, NodeKind also) {
    for (size_t i = node->kid_count; i-- > 0;) {
        NodeKind kind = node->kids[i]->kind;
        if (kind == NODE_BREAK || kind == also)
            node_free(node_take(node, i));
        else if (kind == NODE_IF || kind == NODE_BLOCK || kind == NODE_LABELLED)
            remove_breaks(node->kids[i], also);
    }
}

/* Keeps only the numbered block of a statement, counted from its last. */
bool edit_unwrap(const Site *site, unsigned choice) {
    Node *node = site->node;
    if (site->parent->kind != NODE_BLOCK || choice >= node->kid_count ||
        node->kids[node->kid_count - 1 - choice]->kind != NODE_BLOCK)
        return false;
    Node *block = node_take(node, node->kid_count - 1 - choice);
    if (node->kind == NODE_FOR)
        node_visit(block, substitute_kids, &(Substitution){node->variable, node->kids[0], false});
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
    if (node->kind != NODE_RETURN || !node->kid_count || value_type_equal(node->kids[0]->type, *result))
        return;
    node_free(node_take(node, 0));
    if (result->lanes)
        node_add(node, node_literal(*result, 0));
}

/* With choice 1 its value is kept as it was last seen, and its body is not. */
bool edit_inline_call(const Site *site, unsigned choice) {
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
    Node *body = node_copy(function->body), *last = node_take(body, body->kid_count - 1);
    node_visit(body, retype_return, &site->program->functions[site->function].result);
    node_add(body, node_new(NODE_ASSIGN, NO_TYPE, node_copy(call->kids[0]), node_take(last, 0)));
    node_free(last);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        Node *argument = call->kids[i + 1];
        if (!argument->type.lanes) {
            node_visit(body, rename_record, (unsigned[]){function->parameters[i], argument->variable});
            continue;
        }
        node_insert(body, 0, node_new(NODE_DECLARE, NO_TYPE, node_copy(argument)));
        body->kids[0]->variable = function->parameters[i];
    }
    splice(site, body);
    return true;
}

static void drop_argument(Node *node, void *context) {
    const unsigned *where = context;
    if (node->kind == NODE_CALL && node->value == where[0])
        node_free(node_take(node, where[1] + 1));
}

bool edit_drop_argument(const Site *site, unsigned choice) {
    if (site->node->kind != NODE_CALL || choice + 1 >= site->node->kid_count)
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
    for (size_t i = node->kid_count; i-- > 0;) {
        Node *kid = node->kids[i];
        const Node *place = node_is_statement(kid) ? node_target(kid) : kid;
        if (!place || place->kind != NODE_PLACE || place->variable != declaration->variable)
            continue;
        if (value_type_equal(place->type, declaration->kids[0]->type)) {
            while (kid == place && kid->kid_count)
                node_free(node_take(kid, 0));
            kid->value = kid == place ? 0 : kid->value;
        } else if (kid != place) {
            node_free(node_take(node, i));
        } else {
            node->kids[i] = node_literal(kid->type, kid->seen);
            node_free(kid);
        }
    }
}

static void note_whole_use(Node *node, void *context) {
    Search *search = context;
    search->is_read |= node->kind == NODE_PLACE && node->variable == search->variable && !node->type.lanes;
}

/* An array becomes its numbered element, a record its numbered member, and nothing stays volatile. */
bool edit_plain_variable(const Site *site, unsigned choice) {
    Node *node = site->node;
    if (node->kind != NODE_DECLARE || choice >= node->kid_count)
        return false;
    Variable *variable = &site->program->variables[node->variable];
    Search whole = {node->variable, false};
    program_visit(site->program, KERNEL_FUNCTION, note_whole_use, &whole);
    if (whole.is_read || (variable->layout.type.lanes && !variable->layout.count && !variable->is_volatile))
        return false;
    Node *value = node_take(node, choice);
    while (node->kid_count)
        node_free(node_take(node, 0));
    node_add(node, value);
    *variable = (Variable){.layout.type = value->type};
    program_visit(site->program, KERNEL_FUNCTION, redirect, node);
    return true;
}

/* A value goes straight to an output, so that all that lay between can go. */
bool edit_observe_early(const Site *site, unsigned choice) {
    (void)choice;
    Program *program = site->program;
    Node *node = site->node;
    bool is_own = node->kind == NODE_DECLARE ||
                  (node_target(node) && node->kind != NODE_CALL && node->kind != NODE_COLLECTIVE &&
                   (program->variables[node_target(node)->variable].space != SPACE_OUTPUT ||
                    node->kind == NODE_ATOMIC));
    ValueType type = is_own ? node->kids[node->kid_count - 1]->type : NO_TYPE;
    if (!type.lanes || type.lanes == 3 || program->variable_count == MAX_VARIABLES)
        return false;
    unsigned output = program_add_variable(
        program, (Variable){.space = SPACE_OUTPUT, .layout = {type, launch_items(&program->launch)}});
    Node *place = program_place(program, output, 0, program_place(program, VARIABLE_ID, 0, NULL));
    place->is_target = true;
    Node *assignment = node_new(NODE_ASSIGN, NO_TYPE, place, node_copy(node->kids[node->kid_count - 1]));
    node_insert(site->parent, site->at, assignment);
    edit_sweep(program, output);
    return true;
}

bool edit_drop_fuel(const Site *site, unsigned choice) {
    (void)choice;
    if (!node_is_loop(site->node) || site->node->form == FUEL_NONE)
        return false;
    site->node->form = FUEL_NONE;
    return true;
}

/* Branches, loops and jumps. */
#include <sys/param.h>

#include "kernels/fuzzer/language/generate_common.h"

static bool stays_uniform(Generator *generator, ControlContext context) {
    return is_uniform_here(generator, context) && chance(generator, generator->uniform_percent);
}

static unsigned if_weight(const Generator *generator, ControlContext context) {
    return may_nest(generator, context) ? 1 + 7 * generator->uses[USE_BRANCHES] : 0;
}

static void add_if(Generator *generator, Node *block, ControlContext context) {
    context.is_uniform = stays_uniform(generator, context);
    Node *condition = generate_condition(generator, 2, context.is_uniform);
    Node *branch = make_if(condition, generate_block(generator, context));
    if (chance(generator, 45)) {
        node_free(branch->children[2]);
        branch->children[2] = generate_block(generator, context);
    }
    node_add(block, branch);
}

const StatementMaker if_maker = {if_weight, add_if};

ControlContext context_in_loop(Generator *generator, ControlContext context, bool uniform) {
    context.is_uniform = uniform;
    context.in_loop = context.in_breakable = context.repeats = true;
    context.loose_break = context.loose_continue = !uniform;
    context.in_uniform_loop |= uniform;
    context.trips *= (unsigned)generator->program->variables[VARIABLE_FUEL].value;
    unsigned *most = &generator->helpers[generator->function].trips;
    *most = MAX(*most, context.trips);
    return context;
}

Node *make_for(Generator *generator, Operation comparison, Node *start, Node *bound, Node *step) {
    Node *loop = node_new(NODE_FOR, NO_TYPE, start, bound, step);
    loop->operation = comparison;
    /* Only so can a compiler count the trips, and unroll it. */
    loop->form = bound->kind == NODE_LITERAL && chance(generator, 70) ? FUEL_LITERAL : FUEL_ARGUMENT;
    loop->variable = program_add_variable(generator->program,
                                          (Variable){.space = SPACE_COUNTER, .layout = {start->type, 0}});
    return loop;
}

static Node *draw_for(Generator *generator, bool uniform) {
    static const Type types[] = {TYPE_INT, TYPE_INT, TYPE_UINT, TYPE_UINT, TYPE_ULONG, TYPE_LONG};
    Type type = draw_from(generator, types);
    if (!uniform && chance(generator, 20)) {
        Node *count = node_convert(make_variable(generator, generator->small_arguments[0]), type);
        Node *start = node_convert(make_variable(generator, VARIABLE_LID), type);
        return make_for(generator, OP_LESS, start, make_with_number(OP_MULTIPLY, count, 3),
                        make_query(QUERY_GROUP_ITEMS, 0, type));
    }
    Node *far = chance(generator, uniform ? 30 : 10)
                    ? node_literal(SCALAR(type), draw(generator, 1, 5))
                    : node_convert(generate_below(generator, draw(generator, 3, 7), uniform), type);
    Node *near = chance(generator, 80) ? node_literal(SCALAR(type), chance(generator, 20))
                                       : node_convert(generate_below(generator, 3, uniform), type);
    Node *step = node_literal(SCALAR(type), chance(generator, 80) ? 1 : 2);
    if (chance(generator, 20))
        return make_for(generator, OP_GREATER, far, near, step);
    return make_for(generator, draw(generator, OP_LESS, OP_LESS_EQUAL), near, far, step);
}

static unsigned loop_weight(const Generator *generator, ControlContext context) {
    return may_loop(generator, context) ? 5 * generator->uses[USE_FOR] + 3 * generator->uses[USE_WHILE] : 0;
}

static void add_loop(Generator *generator, Node *block, ControlContext context) {
    bool uniform = stays_uniform(generator, context);
    size_t outer = generator->binding_count;
    Node *loop;
    if (!generator->uses[USE_WHILE] || (generator->uses[USE_FOR] && chance(generator, 60))) {
        loop = draw_for(generator, uniform);
        generator_bind(generator, (Binding){loop->variable, uniform, false});
    } else {
        NodeKind kind = draw(generator, NODE_WHILE, NODE_DO);
        loop = node_new(kind, NO_TYPE, generate_condition(generator, 1, uniform));
    }
    node_add(loop, generate_block(generator, context_in_loop(generator, context, uniform)));
    generator->binding_count = outer;
    node_add(block, loop);
}

const StatementMaker loop_maker = {loop_weight, add_loop};

static unsigned switch_weight(const Generator *generator, ControlContext context) {
    return may_nest(generator, context) ? 3 * generator->uses[USE_SWITCH] : 0;
}

static void add_switch(Generator *generator, Node *block, ControlContext context) {
    context.is_uniform = stays_uniform(generator, context);
    context.in_breakable = true;
    context.loose_break = !context.is_uniform;
    unsigned count = draw(generator, 2, 4);
    Node *node = node_new(NODE_SWITCH, NO_TYPE, generate_below(generator, count, context.is_uniform));
    for (unsigned i = 0; i < count; i++) {
        Node *body = generate_block(generator, context);
        if (i + 1 < count && chance(generator, 70))
            node_add(body, node_leaf(NODE_BREAK, NO_TYPE));
        node_add(node, body);
    }
    node_add(block, node);
}

const StatementMaker switch_maker = {switch_weight, add_switch};

static unsigned label_weight(const Generator *generator, ControlContext context) {
    return may_nest(generator, context) && !context.in_label ? 4 * generator->uses[USE_GOTO] : 0;
}

static void add_label(Generator *generator, Node *block, ControlContext context) {
    context.is_uniform = stays_uniform(generator, context);
    context.in_label = true;
    context.loose_goto = !context.is_uniform;
    Node *body = generate_block(generator, context);
    node_add(block, node_new(NODE_LABELLED, NO_TYPE, body));
}

const StatementMaker label_maker = {label_weight, add_label};

static unsigned weigh_jumps(const Generator *generator, ControlContext context, unsigned weights[4]) {
    const bool *uses = generator->uses;
    weights[0] = 4 * (uses[USE_BREAK] && context.in_breakable);
    weights[1] = 4 * (uses[USE_CONTINUE] && context.in_loop);
    weights[2] = 6 * (uses[USE_GOTO] && context.in_label);
    weights[3] = (context.depth ? 4 : 2) * uses[USE_RETURN];
    return weights[0] + weights[1] + weights[2] + weights[3];
}

static unsigned jump_weight(const Generator *generator, ControlContext context) {
    unsigned weights[4];
    return weigh_jumps(generator, context, weights);
}

static void add_jump(Generator *generator, Node *block, ControlContext context) {
    unsigned weights[4];
    weigh_jumps(generator, context, weights);
    size_t which = draw_weighted(generator, weights, COUNT_OF(weights));
    const bool loose[] = {context.loose_break, context.loose_continue, context.loose_goto,
                          !context.in_uniform_loop};
    Node *jump = node_leaf(NODE_BREAK + which, NO_TYPE), *condition;
    bool returns = jump->kind == NODE_RETURN, may_part = loose[which] && !context.is_sealed;
    /* Once some items have returned no barrier can follow, so programs that want barriers do it late. */
    if (returns && generator->uses[USE_BARRIERS] && generator->statements_left > 4)
        may_part &= chance(generator, 15);
    if (may_part && chance(generator, 85)) {
        condition = generate_condition(generator, 1, false);
        generator->some_returned |= returns;
    } else if (is_uniform_here(generator, context) && !context.is_sealed &&
               chance(generator, returns ? 35 : 65)) {
        condition = generate_condition(generator, 1, true);
    } else {
        condition = generate_never(generator);
    }
    ValueType result = generator->program->functions[generator->function].result;
    if (returns && result.lanes)
        node_add(jump, generate_value(generator, result, false));
    Node *body = node_leaf(NODE_BLOCK, NO_TYPE);
    size_t outer = generator->binding_count;
    context.is_uniform = false;
    if (chance(generator, 45))
        (returns ? observation_maker : assignment_maker).add(generator, body, context);
    generator->binding_count = outer;
    node_add(body, jump);
    node_add(block, make_if(condition, body));
}

const StatementMaker jump_maker = {jump_weight, add_jump};

/* What the items of a group do together. Each exchange has memory of its own, and a barrier stands between
 * its writes and any read: also the reads of an earlier trip or call. */
#include <sys/param.h>

#include "kernels/fuzzer/language/generate_common.h"

/* C lets nothing else reach what is changed through a restricted pointer, and each item has its own. */
static void forgo_restrict(Generator *generator) {
    generator->program->styles &= ~(unsigned)STYLE_RESTRICT;
}

static Node *make_barrier(Generator *generator, Fence needed) {
    Node *barrier = node_leaf(NODE_BARRIER, NO_TYPE);
    barrier->form = needed | (chance(generator, 15) ? FENCE_LOCAL | FENCE_GLOBAL : 0);
    return barrier;
}

static unsigned barrier_weight(const Generator *generator, ControlContext context) {
    return generator->uses[USE_BARRIERS] && is_uniform_here(generator, context) ? (context.depth ? 14 : 5)
                                                                                : 0;
}

static void add_barrier(Generator *generator, Node *block, ControlContext context) {
    (void)context;
    node_add(block, make_barrier(generator, chance(generator, 75) ? FENCE_LOCAL : FENCE_GLOBAL));
}

const StatementMaker barrier_maker = {barrier_weight, add_barrier};

static unsigned add_tile(Generator *generator, ValueType type, unsigned count) {
    generator->shared_count++;
    return program_add_variable(generator->program,
                                (Variable){.space = SPACE_LOCAL, .layout = {type, count}});
}

static Node *own_element(Generator *generator, unsigned tile) {
    return program_place(generator->program, tile, 0, make_variable(generator, VARIABLE_LID));
}

static unsigned exchange_weight(const Generator *generator, ControlContext context) {
    return generator->uses[USE_EXCHANGES] && is_uniform_here(generator, context) &&
                   generator_may_share(generator)
               ? 6
               : 0;
}

/* Lets the statements from here to the end of the scope read the variable. */
static void share(Generator *generator, Node *block, unsigned variable) {
    generator_bind(generator, (Binding){variable, true, false});
    generate_use(generator, block, generate_place(generator, variable, false));
}

static void add_exchange(Generator *generator, Node *block, ControlContext context) {
    unsigned items = launch_group_items(&generator->program->launch);
    ValueType type = draw_type(generator);
    if (type.lanes == 3 || items * type.lanes * type_size(type.scalar) > MAX_TILE_BYTES)
        type.lanes = 1;
    bool is_global = chance(generator, 25), closes = may_nest(generator, context) && chance(generator, 50);
    Fence fence = is_global ? FENCE_GLOBAL : FENCE_LOCAL;
    if (is_global)
        forgo_restrict(generator);
    Node *place = is_global ? generator_new_output(generator, type)
                            : own_element(generator, add_tile(generator, type, items));
    if (context.repeats && !closes)
        node_add(block, make_barrier(generator, fence));
    node_add(block, make_assignment(place, generate_value(generator, type, false)));
    node_add(block, make_barrier(generator, fence));
    size_t outer = generator->binding_count;
    share(generator, block, place->variable);
    if (!closes)
        return;
    context.is_sealed = true;
    context.depth++;
    generate_statements(generator, block, context, draw(generator, 0, 2));
    generator->binding_count = outer;
    node_add(block, make_barrier(generator, fence));
}

const StatementMaker exchange_maker = {exchange_weight, add_exchange};

static unsigned tree_weight(const Generator *generator, ControlContext context) {
    return exchange_weight(generator, context) && may_loop(generator, context) ? 2 : 0;
}

/* In trip i the items under 2^i fold in the element that lies 2^i further on. */
static void add_tree(Generator *generator, Node *block, ControlContext context) {
    static const Operation folds[] = {OP_ADD, OP_XOR, OP_MIN, OP_MAX};
    unsigned items = launch_group_items(&generator->program->launch);
    ValueType type = SCALAR(chance(generator, 70) ? TYPE_UINT : TYPE_ULONG);
    unsigned tile = add_tile(generator, type, items);
    if (context.repeats)
        node_add(block, make_barrier(generator, FENCE_LOCAL));
    node_add(block, make_assignment(own_element(generator, tile), generate_value(generator, type, false)));
    node_add(block, make_barrier(generator, FENCE_LOCAL));

    ValueType counter = SCALAR(TYPE_INT);
    Node *loop = make_for(generator, OP_GREATER, node_literal(counter, draw(generator, 1, 4)),
                          node_literal(counter, UINT64_MAX), node_literal(counter, 1));
    context_in_loop(generator, context, true);
    Node *reach = make_binary(OP_SHIFT_LEFT, make_uint(1),
                              node_convert(make_variable(generator, loop->variable), TYPE_UINT));
    Node *other = make_binary(OP_ADD, make_variable(generator, VARIABLE_LID), node_copy(reach));
    Node *takes_part =
        make_binary(OP_AND_THEN, make_binary(OP_LESS, make_variable(generator, VARIABLE_LID), reach),
                    make_binary(OP_LESS, node_copy(other), make_query(QUERY_GROUP_ITEMS, 0, TYPE_UINT)));
    Node *folded = make_binary(draw_from(generator, folds), own_element(generator, tile),
                               program_place(generator->program, tile, 0, other));
    Node *fold = make_if(takes_part, make_assignment(own_element(generator, tile), folded));
    Node *body = node_new(NODE_BLOCK, NO_TYPE, fold, make_barrier(generator, FENCE_LOCAL));
    node_add(loop, body);
    node_add(block, loop);
    share(generator, block, tile);
}

const StatementMaker tree_maker = {tree_weight, add_tree};

static unsigned uneven_loop_weight(const Generator *generator, ControlContext context) {
    /* Kernels with such a loop have hung NVIDIA's driver 580, and a trip limit cannot end a wait at a
     * barrier. */
    if (generator->spares_gpu)
        return 0;
    return barrier_weight(generator, context) && generator->uses[USE_HIDDEN_UNIFORMS] &&
                   may_loop(generator, context)
               ? 2
               : 0;
}

/* Items make different numbers of trips, with a barrier only on the trips that all of them make. */
static void add_uneven_loop(Generator *generator, Node *block, ControlContext context) {
    unsigned common = draw(generator, 1, 3);
    size_t outer = generator->binding_count;
    Node *bound = make_with_number(OP_ADD, generate_below(generator, 3, false), common);
    Node *loop = make_for(generator, OP_LESS, make_uint(0), bound, make_uint(1));
    generator_bind(generator, (Binding){loop->variable, false, false});
    context = context_in_loop(generator, context, false);
    context.is_sealed = true;
    Node *body = generate_block(generator, context);
    Node *meeting = make_if(make_with_number(OP_LESS, make_variable(generator, loop->variable), common),
                            make_barrier(generator, FENCE_LOCAL));
    node_insert(body, draw(generator, 0, (unsigned)body->child_count), meeting);
    node_add(loop, body);
    generator->binding_count = outer;
    node_add(block, loop);
}

const StatementMaker uneven_loop_maker = {uneven_loop_weight, add_uneven_loop};

/* Only sums without a sign, which cannot overflow. */
static void draw_atomic(Generator *generator, Variable *variable) {
    static const Operation operations[] = {OP_ADD, OP_ADD, OP_SUBTRACT, OP_XOR,
                                           OP_OR,  OP_AND, OP_MIN,      OP_MAX};
    variable->atomic = draw_from(generator, operations);
    bool is_signed = variable->atomic > OP_SUBTRACT && chance(generator, 50);
    variable->layout.type = SCALAR(is_signed ? TYPE_INT : TYPE_UINT);
}

static Node *make_atomic(Generator *generator, unsigned variable) {
    Layout layout = generator->program->variables[variable].layout;
    Node *place =
        program_place(generator->program, variable, 0, generate_below(generator, layout.count, false));
    Node *operand = generate_value(generator, layout.type, false);
    Node *update = node_new(NODE_ATOMIC, NO_TYPE, make_target(place), operand);
    return chance(generator, 40) ? make_if(generate_condition(generator, 1, false), update) : update;
}

static void add_local_atomics(Generator *generator, Node *block, ControlContext context) {
    unsigned count = MIN(launch_group_items(&generator->program->launch), 3);
    unsigned tile = add_tile(generator, SCALAR(TYPE_UINT), count);
    Variable *variable = &generator->program->variables[tile];
    draw_atomic(generator, variable);
    if (context.repeats)
        node_add(block, make_barrier(generator, FENCE_LOCAL));
    Node *start = make_assignment(own_element(generator, tile),
                                  generate_value(generator, variable->layout.type, false));
    node_add(block, make_if(make_with_number(OP_LESS, make_variable(generator, VARIABLE_LID), count), start));
    node_add(block, make_barrier(generator, FENCE_LOCAL));
    for (unsigned i = draw(generator, 1, 2); i > 0; i--)
        node_add(block, make_atomic(generator, tile));
    node_add(block, make_barrier(generator, FENCE_LOCAL));
    share(generator, block, tile);
}

static unsigned atomic_weight(const Generator *generator, ControlContext context) {
    (void)context;
    return 4 * generator->uses[USE_ATOMICS];
}

static void add_atomic(Generator *generator, Node *block, ControlContext context) {
    if (is_uniform_here(generator, context) && generator_may_share(generator) && chance(generator, 50)) {
        add_local_atomics(generator, block, context);
        return;
    }
    if (!generator->counters) {
        Variable counters = {.space = SPACE_OUTPUT, .layout.count = 4};
        draw_atomic(generator, &counters);
        forgo_restrict(generator);
        generator->counters = program_add_variable(generator->program, counters);
    }
    node_add(block, make_atomic(generator, generator->counters));
}

const StatementMaker atomic_maker = {atomic_weight, add_atomic};

static unsigned collective_weight(const Generator *generator, ControlContext context) {
    return generator->uses[USE_COLLECTIVES] && is_uniform_here(generator, context) ? 7 : 0;
}

static void add_collective(Generator *generator, Node *block, ControlContext context) {
    (void)context;
    static const Operation operations[] = {OP_ADD, OP_MIN, OP_MAX};
    Node *node = node_leaf(NODE_COLLECTIVE, NO_TYPE);
    node->form = draw(generator, COLLECTIVE_REDUCE, COLLECTIVE_ALL);
    node->operation = node->form <= COLLECTIVE_EXCLUSIVE ? draw_from(generator, operations) : OP_MAX;
    bool votes = node->form >= COLLECTIVE_ANY;
    Type type = votes ? TYPE_INT : draw(generator, TYPE_INT, TYPE_ULONG);
    ValueType operand = SCALAR(node->operation == OP_ADD ? type_integer(type_size(type), false) : type);
    Node *value = votes && chance(generator, 80) ? generate_condition(generator, 1, false)
                                                 : generate_value(generator, operand, false);
    bool uniform = node->form != COLLECTIVE_INCLUSIVE && node->form != COLLECTIVE_EXCLUSIVE;
    unsigned result = generate_declaration(generator, block, node_literal(operand, 0), uniform);
    node_add(node, make_target(make_variable(generator, result)));
    node_add(node, value);
    node_add(block, node);
    generate_use(generator, block, make_variable(generator, result));
}

const StatementMaker collective_maker = {collective_weight, add_collective};

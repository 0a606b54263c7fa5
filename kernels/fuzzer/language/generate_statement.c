/* Blocks, and the statements that move values. */
#include <sys/param.h>

#include "kernels/fuzzer/language/generate_common.h"

/* The first variables are made before any statement, and the last hold what a function leaves. */
enum { SPARE_VARIABLES = 60, MAX_DEPTH = 4, MAX_ITEM_TRIPS = 50000 };

bool is_uniform_here(const Generator *generator, ControlContext context) {
    return context.is_uniform && !generator->some_returned;
}

bool may_nest(const Generator *generator, ControlContext context) {
    return context.depth < MAX_DEPTH && generator->statements_left > 1;
}

static bool can_afford(const Generator *generator, uint64_t trips) {
    return trips * MAX(launch_items(&generator->program->launch), 40) <= MAX_ITEM_TRIPS;
}

bool may_loop(const Generator *generator, ControlContext context) {
    return may_nest(generator, context) &&
           can_afford(generator, context.trips * generator->program->variables[VARIABLE_FUEL].value);
}

static unsigned add_private(Generator *generator, Layout layout) {
    bool is_volatile = layout.type.lanes && generator->uses[USE_VOLATILE] && chance(generator, 30);
    return program_add_variable(generator->program, (Variable){.layout = layout, .is_volatile = is_volatile});
}

static void add_declaration_of(Generator *generator, Node *block, Node *declaration, Layout layout,
                               bool uniform) {
    declaration->variable = add_private(generator, layout);
    node_add(block, declaration);
    generator_bind(generator, (Binding){declaration->variable, uniform, true});
}

unsigned generate_declaration(Generator *generator, Node *block, Node *value, bool uniform) {
    Node *declaration = node_new(NODE_DECLARE, NO_TYPE, value);
    add_declaration_of(generator, block, declaration, (Layout){value->type, 0}, uniform);
    return declaration->variable;
}

static unsigned declaration_weight(const Generator *generator, ControlContext context) {
    (void)generator;
    return context.depth ? 3 : 6;
}

static void add_declaration(Generator *generator, Node *block, ControlContext context) {
    static const unsigned counts[] = {2, 3, 4, 4, 5, 8, 16};
    const Program *program = generator->program;
    bool uniform = is_uniform_here(generator, context) && chance(generator, generator->uniform_percent / 2);
    Node *declaration = node_leaf(NODE_DECLARE, NO_TYPE);
    Layout layout = {draw_type(generator), 0};
    if (generator->uses[USE_RECORDS] && chance(generator, 25)) {
        layout.type = NO_TYPE;
        uniform = false;
        for (unsigned i = 0; i < program->member_count; i++)
            node_add(declaration, generate_value(generator, program->members[i].type, false));
    } else {
        if (generator->uses[USE_ARRAYS] && chance(generator, 35))
            layout.count = layout.type.lanes > 4 ? 2 : draw_from(generator, counts);
        for (unsigned i = layout.count ? draw(generator, 1, MIN(layout.count, 3)) : 1; i > 0; i--)
            node_add(declaration, generate_value(generator, layout.type, uniform));
    }
    add_declaration_of(generator, block, declaration, layout, uniform);
}

const StatementMaker declaration_maker = {declaration_weight, add_declaration};

/* Returns NULL if there is none. */
static const Binding *draw_writable(Generator *generator, bool may_be_uniform, bool must_be_record) {
    const Binding *chosen = NULL;
    for (unsigned i = 0, met = 0; i < generator->binding_count; i++) {
        const Binding *binding = &generator->bindings[i];
        bool is_record = !generator->program->variables[binding->variable].layout.type.lanes;
        if (binding->is_writable && (may_be_uniform || !binding->is_uniform) &&
            (is_record || !must_be_record) && !draw(generator, 0, met++))
            chosen = binding;
    }
    return chosen;
}

static Node *whole_record(unsigned variable) {
    Node *place = node_leaf(NODE_PLACE, NO_TYPE);
    place->variable = variable;
    return place;
}

/* The old value takes part, so that what led to it still shows. Takes ownership of `value`. */
static Node *make_update(Generator *generator, Node *place, Node *value) {
    Node *old = node_copy(place);
    Type scalar = place->type.scalar;
    if (type_is_signed(scalar) || chance(generator, 20))
        return make_assignment(place, make_binary(OP_XOR, old, value));
    if (type_size(scalar) >= 4 && chance(generator, 60))
        old = make_with_number(OP_MULTIPLY, old, 2 * draw(generator, 1, 15) + 1);
    return make_assignment(place, make_binary(OP_ADD, old, value));
}

void generate_use(Generator *generator, Node *block, Node *value) {
    for (size_t tries = 0; tries < 4; tries++) {
        const Binding *binding = draw_writable(generator, false, false);
        Node *place = binding ? generate_place(generator, binding->variable, false) : NULL;
        if (place && !type_is_float(place->type.scalar)) {
            value = node_convert(generate_lanes(generator, value, place->type.lanes), place->type.scalar);
            node_add(block, make_update(generator, place, value));
            return;
        }
        node_free(place);
    }
    generate_declaration(generator, block, value, false);
}

static unsigned assignment_weight(const Generator *generator, ControlContext context) {
    (void)generator, (void)context;
    return 12;
}

static void add_assignment(Generator *generator, Node *block, ControlContext context) {
    const Binding *binding = draw_writable(generator, is_uniform_here(generator, context), false);
    if (!binding) {
        add_declaration(generator, block, context);
        return;
    }
    if (!generator->program->variables[binding->variable].layout.type.lanes && chance(generator, 25)) {
        const Binding *source = draw_writable(generator, false, true);
        node_add(block, make_assignment(whole_record(binding->variable), whole_record(source->variable)));
        return;
    }
    Node *place = generate_place(generator, binding->variable, binding->is_uniform);
    if (place->type.lanes > 1 && chance(generator, 25))
        place = generate_lanes(generator, place, 1);
    Node *value = generate_value(generator, place->type, binding->is_uniform);
    bool updates = !type_is_float(place->type.scalar) && chance(generator, 65);
    node_add(block, updates ? make_update(generator, place, value) : make_assignment(place, value));
}

const StatementMaker assignment_maker = {assignment_weight, add_assignment};

static unsigned observation_weight(const Generator *generator, ControlContext context) {
    return context.depth ? 3 : generator->uses[USE_RETURN];
}

/* Writes to an output at once, since an item that returns early never reaches the final stores. */
static void add_observation(Generator *generator, Node *block, ControlContext context) {
    (void)context;
    Node *place =
        program_place(generator->program, generator->trace, 0, make_variable(generator, VARIABLE_ID));
    node_add(block, make_update(generator, place, generate_value(generator, place->type, false)));
}

const StatementMaker observation_maker = {observation_weight, add_observation};

static bool may_call(const Generator *generator, unsigned function, ControlContext context) {
    return function > generator->function && function < MAX_FUNCTIONS &&
           generator->program->functions[function].body &&
           (!generator->helpers[function].needs_uniformity || is_uniform_here(generator, context)) &&
           can_afford(generator, (uint64_t)context.trips * generator->helpers[function].trips);
}

static unsigned call_weight(const Generator *generator, ControlContext context) {
    unsigned weight = 0;
    for (unsigned function = 0; function < MAX_FUNCTIONS; function++)
        weight += 4 * may_call(generator, function, context);
    return weight;
}

static Node *record_argument(Generator *generator, Node *block) {
    const Binding *binding = draw_writable(generator, false, true);
    if (binding)
        return make_target(whole_record(binding->variable));
    Node *declaration = node_leaf(NODE_DECLARE, NO_TYPE);
    for (unsigned i = 0; i < generator->program->member_count; i++)
        node_add(declaration, generate_value(generator, generator->program->members[i].type, false));
    add_declaration_of(generator, block, declaration, (Layout){NO_TYPE, 0}, false);
    return make_target(whole_record(declaration->variable));
}

static void add_call(Generator *generator, Node *block, ControlContext context) {
    unsigned number;
    do
        number = draw(generator, 1, MAX_FUNCTIONS - 1);
    while (!may_call(generator, number, context));
    const Function *function = &generator->program->functions[number];
    unsigned *trips = &generator->helpers[generator->function].trips;
    *trips = MAX(*trips, context.trips * generator->helpers[number].trips);

    Node *call = node_leaf(NODE_CALL, NO_TYPE);
    call->value = number;
    for (unsigned i = 0; i < function->parameter_count; i++) {
        ValueType type = generator->program->variables[function->parameters[i]].layout.type;
        bool uniform = generator->helpers[number].needs_uniformity && i == 0;
        node_add(call,
                 type.lanes ? generate_value(generator, type, uniform) : record_argument(generator, block));
    }
    unsigned result = generate_declaration(generator, block, node_literal(function->result, 0), false);
    node_insert(call, 0, make_target(make_variable(generator, result)));
    node_add(block, call);
    generate_use(generator, block, make_variable(generator, result));
}

const StatementMaker call_maker = {call_weight, add_call};

void generate_statements(Generator *generator, Node *block, ControlContext context, unsigned count) {
    static const StatementMaker *const makers[] = {
        &assignment_maker, &declaration_maker, &observation_maker, &call_maker,   &if_maker,
        &loop_maker,       &switch_maker,      &label_maker,       &jump_maker,   &barrier_maker,
        &exchange_maker,   &tree_maker,        &uneven_loop_maker, &atomic_maker, &collective_maker};
    for (unsigned i = 0; i < count && (!i || generator->statements_left > 0); i++) {
        if (generator->program->variable_count + SPARE_VARIABLES > MAX_VARIABLES)
            return;
        generator->statements_left--;
        unsigned weights[COUNT_OF(makers)];
        for (size_t kind = 0; kind < COUNT_OF(makers); kind++)
            weights[kind] = makers[kind]->weight(generator, context);
        makers[draw_weighted(generator, weights, COUNT_OF(weights))]->add(generator, block, context);
    }
}

Node *generate_block(Generator *generator, ControlContext context) {
    size_t outer = generator->binding_count;
    Node *block = node_leaf(NODE_BLOCK, NO_TYPE);
    context.depth++;
    generate_statements(generator, block, context, draw(generator, 1, 4));
    generator->binding_count = outer;
    return block;
}

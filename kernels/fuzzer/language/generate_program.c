#include "kernels/fuzzer/language/generate_program.h"

#include <sys/param.h>

#include "kernels/fuzzer/language/generate_common.h"

enum { MAX_RESULTS = 6, MAX_LAUNCH_ITEMS = 512 };

static void draw_uses(Generator *generator, const DeviceLimits *limits) {
    static const unsigned percents[USE_COUNT] = {
        [USE_FLOATS] = 25,  [USE_VOLATILE] = 10,    [USE_BRANCHES] = 80, [USE_FOR] = 65,
        [USE_WHILE] = 30,   [USE_SWITCH] = 25,      [USE_GOTO] = 20,     [USE_BARRIERS] = 55,
        [USE_RECORDS] = 25, [USE_HELPERS] = 35,     [USE_ATOMICS] = 20,  [USE_EXCHANGES] = 35,
        [USE_VECTORS] = 35, [USE_COLLECTIVES] = 35,
    };
    bool *uses = generator->uses;
    for (GeneratorOption use = 0; use < USE_COUNT; use++)
        uses[use] = chance(generator, percents[use] ? percents[use] : 50);
    /* The embedded profile may round towards zero. */
    uses[USE_FLOATS] &= (limits->features & FEATURE_FULL_PROFILE) != 0;
    uses[USE_DOUBLES] &= (limits->features & FEATURE_FP64) != 0;
    uses[USE_COLLECTIVES] &=
        limits->features & FEATURE_GROUP_COLLECTIVES && generator->program->styles & STYLE_NEWEST_LANGUAGE;
    bool meets = uses[USE_BARRIERS] || uses[USE_EXCHANGES] || uses[USE_COLLECTIVES];
    generator->uniform_percent = meets ? draw(generator, 40, 80) : 20;
    /* Some programs are about control flow, and some about arithmetic. */
    generator->expression_depth = draw(generator, 1, meets ? 3 : 4);
    for (size_t i = 0; i < MAX_FAVOURITES; i++) {
        Operation favourite = draw(generator, FIRST_BUILT_IN, OP_UPSAMPLE);
        generator->favourites[i] = favourite == OP_POPCOUNT && limits->c_version < 120 ? OP_CLZ : favourite;
    }
}

static void draw_styles(Generator *generator, const DeviceLimits *limits) {
    static const struct {
        ProgramStyle style;
        unsigned percent;
    } styles[] = {{STYLE_UNOPTIMISED, 15},    {STYLE_NEWEST_LANGUAGE, 45}, {STYLE_REQUIRED_SIZE, 20},
                  {STYLE_SIZE_HINT, 10},      {STYLE_VECTOR_HINT, 5},      {STYLE_RESTRICT, 25},
                  {STYLE_STATIC_HELPERS, 40}, {STYLE_UNROLL_HINTS, 20}};
    Program *program = generator->program;
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        program->styles |= chance(generator, styles[i].percent) ? styles[i].style : 0;
    program->c_version = (unsigned)limits->c_version;
    if (limits->c_version < 200)
        program->styles &= ~(unsigned)STYLE_NEWEST_LANGUAGE;
    if (limits->c_version < 120)
        program->styles &= ~(unsigned)STYLE_STATIC_HELPERS;
}

static void draw_launch(Generator *generator, const DeviceLimits *limits) {
    static const unsigned shapes[][3] = {
        {2, 1, 1},  {3, 1, 1},  {4, 1, 1},  {7, 1, 1},  {8, 1, 1},   {8, 1, 1},   {16, 1, 1}, {16, 1, 1},
        {24, 1, 1}, {32, 1, 1}, {33, 1, 1}, {64, 1, 1}, {100, 1, 1}, {256, 1, 1}, {1, 1, 1},  {1, 8, 1},
        {4, 4, 1},  {8, 2, 1},  {5, 3, 1},  {16, 4, 1}, {2, 2, 2},   {4, 3, 2},   {1, 1, 4},  {8, 4, 2}};
    const unsigned *shape = draw_from(generator, shapes);
    Launch *launch = &generator->program->launch;
    launch->dimensions = shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1;
    bool has_offset = chance(generator, 20);
    for (unsigned i = 0; i < launch->dimensions; i++) {
        uint64_t room = MIN(limits->max_item_sizes[i], limits->max_group_size / launch_group_items(launch));
        launch->local[i] = (unsigned)MAX(MIN(shape[i], room), 1);
        launch->offset[i] = has_offset ? draw(generator, 0, chance(generator, 70) ? 9 : 100000) : 0;
    }
    for (unsigned i = 0; i < launch->dimensions; i++) {
        unsigned wanted = draw(generator, 1, i ? 2 : 4);
        launch->groups[i] = MIN(wanted, MAX_LAUNCH_ITEMS / launch_items(launch));
    }
}

static void draw_types(Generator *generator) {
    static const unsigned widths[] = {2, 2, 3, 4, 4, 4, 8, 16};
    const bool *uses = generator->uses;
    unsigned width = draw_from(generator, widths);
    generator->types[0] = SCALAR(draw(generator, TYPE_INT, TYPE_UINT));
    for (size_t i = 1; i < MAX_TYPES; i++) {
        ValueType *type = &generator->types[i];
        type->scalar =
            draw(generator, uses[USE_NARROW] ? TYPE_CHAR : TYPE_INT, uses[USE_LONG] ? TYPE_ULONG : TYPE_UINT);
        if (uses[USE_FLOATS] && (i == 1 || chance(generator, 30)))
            type->scalar = uses[USE_DOUBLES] && chance(generator, 60) ? TYPE_DOUBLE : TYPE_FLOAT;
        type->lanes = !uses[USE_VECTORS] || chance(generator, 25) ? 1
                      : chance(generator, 80)                     ? width
                                                                  : draw_from(generator, widths);
    }
    Program *program = generator->program;
    program->member_count = draw(generator, 1, MAX_MEMBERS - 1);
    for (unsigned i = 0; i < program->member_count; i++) {
        program->members[i].type = draw_type(generator);
        program->members[i].count =
            program->members[i].type.lanes <= 4 && chance(generator, 30) ? draw(generator, 2, 3) : 0;
    }
}

static unsigned add_given(Generator *generator, Space space, Layout layout, uint64_t value) {
    return program_add_variable(generator->program,
                                (Variable){.space = space, .layout = layout, .value = value});
}

/* What every function may read. */
static void add_operands(Generator *generator) {
    const Launch *launch = &generator->program->launch;
    generator->program->variables[VARIABLE_FUEL].value = draw(generator, 6, 9);
    generator->zeros =
        add_given(generator, SPACE_INPUT, (Layout){SCALAR(TYPE_UINT), launch_items(launch)}, 0);
    generator->trace =
        add_given(generator, SPACE_OUTPUT, (Layout){SCALAR(TYPE_UINT), launch_items(launch)}, 0);
    for (size_t i = 0; i < 2; i++) {
        generator->small_arguments[i] =
            add_given(generator, SPACE_ARGUMENT, (Layout){SCALAR(i ? TYPE_INT : TYPE_UINT), 0},
                      draw(generator, 1, launch->local[0] + 1));
        generator_bind(generator, (Binding){generator->small_arguments[i], true, false});
    }
    for (size_t i = 0; i < MAX_TYPES; i++) {
        ValueType type = generator->types[i];
        unsigned variable;
        if (i % 2 && chance(generator, 60))
            variable = add_given(generator, SPACE_ARGUMENT, (Layout){SCALAR(type.scalar), 0},
                                 values_draw(&generator->random, type.scalar));
        else
            variable =
                add_given(generator, SPACE_INPUT,
                          (Layout){{type.scalar, type.lanes + (type.lanes == 3)}, type.lanes > 1 ? 16 : 64},
                          random_next(&generator->random) | 1);
        generator_bind(generator, (Binding){variable, true, false});
    }
}

static Node *generate_body(Generator *generator, ControlContext context, unsigned statements) {
    Node *body = node_leaf(NODE_BLOCK, NO_TYPE);
    generator->statements_left = (int)statements;
    generator->some_returned = false;
    generator->helpers[generator->function].trips = context.trips = 1;
    generate_declaration(generator, body, generate_value(generator, SCALAR(TYPE_UINT), false), false);
    for (unsigned i = draw(generator, 0, 2); i > 0; i--)
        declaration_maker.add(generator, body, context);
    generate_statements(generator, body, context, statements);
    return body;
}

/* The variables from `first` on that a function may have changed, one at a call; NULL after the last. */
static Node *next_result(Generator *generator, size_t *first) {
    for (; *first < generator->binding_count; ++*first)
        if (generator->bindings[*first].is_writable)
            return generate_place(generator, generator->bindings[(*first)++].variable, false);
    return NULL;
}

static void add_helper(Generator *generator, unsigned number) {
    Program *program = generator->program;
    Function *function = &program->functions[number];
    size_t outer = generator->binding_count;
    bool meets = generator->uniform_percent > 20 && chance(generator, 70);
    generator->function = number;
    generator->helpers[number].needs_uniformity = meets;
    function->result = draw_type(generator);
    function->parameter_count = draw(generator, 1, 3);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        Variable parameter = {.layout.type = draw_type(generator)};
        if (i == 1 && generator->uses[USE_RECORDS])
            parameter = (Variable){.space = chance(generator, 60) ? SPACE_POINTER : SPACE_PRIVATE};
        function->parameters[i] = program_add_variable(program, parameter);
        generator_bind(generator, (Binding){function->parameters[i], meets && i == 0, true});
    }
    Node *body = generate_body(generator, (ControlContext){.is_uniform = meets, .repeats = true},
                               draw(generator, 2, 7));
    Node *result = generate_value(generator, function->result, false);
    size_t first = outer;
    for (Node *part; !type_is_float(result->type.scalar) && (part = next_result(generator, &first));)
        result = make_binary(
            OP_XOR, result,
            node_convert(generate_lanes(generator, part, result->type.lanes), result->type.scalar));
    node_add(body, node_new(NODE_RETURN, NO_TYPE, result));
    function->body = body;
    generator->binding_count = outer;
}

static void add_kernel(Generator *generator) {
    size_t first = generator->binding_count;
    generator->function = KERNEL_FUNCTION;
    unsigned statements = draw(generator, 4, chance(generator, 70) ? 16 : 30);
    Node *body = generate_body(generator, (ControlContext){.is_uniform = true}, statements);
    Node *result;
    for (size_t count = 0; (result = next_result(generator, &first)); count++) {
        /* The fourth lane of a stored vector of three is undefined. */
        if (result->type.lanes == 3) {
            result = node_new(NODE_SWIZZLE, ((ValueType){result->type.scalar, 4}), result);
            result->value = 0x0210;
        }
        if (count >= MAX_RESULTS)
            result = node_convert(generate_lanes(generator, result, 1), TYPE_UINT);
        Node *place = count < MAX_RESULTS ? generator_new_output(generator, result->type)
                                          : program_place(generator->program, generator->trace, 0,
                                                          make_variable(generator, VARIABLE_ID));
        node_add(body,
                 make_assignment(place, count < MAX_RESULTS ? result
                                                            : make_binary(OP_ADD, node_copy(place), result)));
    }
    Function *kernel = &generator->program->functions[KERNEL_FUNCTION];
    node_free(kernel->body);
    kernel->body = body;
}

Program *generate_program(uint64_t seed, const DeviceLimits *limits, bool spares_gpu) {
    Generator generator = {.spares_gpu = spares_gpu,
                           .random = {random_mix(seed)},
                           .program = program_new(),
                           .local_memory = limits->local_memory};
    draw_styles(&generator, limits);
    draw_uses(&generator, limits);
    draw_launch(&generator, limits);
    draw_types(&generator);
    add_operands(&generator);
    unsigned helpers = generator.uses[USE_HELPERS] ? draw(&generator, 1, MAX_FUNCTIONS - 1) : 0;
    for (unsigned number = helpers; number > KERNEL_FUNCTION; number--)
        add_helper(&generator, number);
    add_kernel(&generator);
    return generator.program;
}

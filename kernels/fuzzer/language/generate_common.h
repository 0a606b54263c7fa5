/* What the parts of the generator share.
 *
 * A value is uniform if all items of a group have the same one, and control is uniform where either all of
 * them arrive or none does. Only there may a barrier stand. */
#pragma once

#include "kernels/fuzzer/language/values.h"

/* Each is on or off for a whole program, so that rare combinations appear. */
typedef enum {
    USE_NARROW,
    USE_LONG,
    USE_VECTORS,
    USE_FLOATS,
    USE_DOUBLES,
    USE_DIVISION,
    USE_SHIFTS,
    USE_BUILT_INS,
    USE_SATURATION,
    USE_CHOICES,
    USE_LITERALS,
    USE_GUARDS,
    USE_HIDDEN_UNIFORMS, /* uniform values that seem to differ between items */
    USE_ARRAYS,
    USE_RECORDS,
    USE_VOLATILE,
    USE_HELPERS,
    USE_BRANCHES,
    USE_FOR,
    USE_WHILE,
    USE_SWITCH,
    USE_BREAK,
    USE_CONTINUE,
    USE_GOTO,
    USE_RETURN,
    USE_BARRIERS,
    USE_EXCHANGES,
    USE_ATOMICS,
    USE_COLLECTIVES,
    USE_COUNT,
} GeneratorOption;

typedef struct {
    unsigned variable;
    bool is_uniform;
    bool is_writable; /* by an assignment to any of its elements */
} Binding;

/* What holds where a statement is put. */
typedef struct {
    bool is_uniform;
    bool in_loop, in_breakable, in_label;
    /* Whether only some items may take such a jump: true if the construct that it leaves is already not
     * uniform. */
    bool loose_continue, loose_break, loose_goto;
    bool in_uniform_loop; /* an item that returned would miss the barriers of the next trip */
    bool is_sealed;       /* a barrier that follows must not be skipped */
    bool repeats;         /* it may be run more than once */
    unsigned depth, trips;
} ControlContext;

enum { MAX_TYPES = 4, MAX_FAVOURITES = 4, MAX_TILE_BYTES = 4096 };

typedef struct {
    Random random;
    Program *program;
    bool uses[USE_COUNT], spares_gpu;
    ValueType types[MAX_TYPES];
    Operation favourites[MAX_FAVOURITES]; /* of the built-ins */
    unsigned uniform_percent, expression_depth;
    unsigned zeros, small_arguments[2], trace, counters; /* variables; `counters` is 0 until it is needed */
    unsigned shared_count;                               /* of outputs and local arrays */
    uint64_t local_memory;                               /* of the device */

    Binding bindings[MAX_VARIABLES];
    size_t binding_count;
    /* Of the function being made: */
    unsigned function;
    int statements_left;
    bool some_returned; /* control is never uniform again */
    struct {
        bool needs_uniformity;
        unsigned trips; /* of its innermost statement */
    } helpers[MAX_FUNCTIONS];
} Generator;

unsigned draw(Generator *generator, unsigned low, unsigned high);
bool chance(Generator *generator, unsigned percent);
#define draw_from(generator, pool) ((pool)[draw(generator, 0, COUNT_OF(pool) - 1)])
/* An index into `weights`, of which one must be positive. */
size_t draw_weighted(Generator *generator, const unsigned *weights, size_t count);
/* One of the program's types. */
ValueType draw_type(Generator *generator);

void generator_bind(Generator *generator, Binding binding);
/* With the item's own element as the index. */
Node *generator_new_output(Generator *generator, ValueType type);
bool generator_may_share(const Generator *generator);

/* These take their nodes. The result has the first one's type, or a comparison's. */
Node *make_unary(Operation operation, Node *a);
Node *make_binary(Operation operation, Node *a, Node *b);
Node *make_with_number(Operation operation, Node *a, uint64_t number);
Node *make_uint(uint64_t number);
Node *make_query(ItemQuery query, unsigned dimension, Type type);
Node *make_target(Node *place);
Node *make_assignment(Node *place, Node *value);
Node *make_if(Node *condition, Node *body);
Node *make_variable(const Generator *generator, unsigned variable);

/* With `uniform` they make uniform values. */
Node *generate_value(Generator *generator, ValueType type, bool uniform);
Node *generate_integer(Generator *generator, ValueType type, unsigned depth, bool uniform);
/* Whole, and at most 2^bits in size. */
Node *generate_floating(Generator *generator, ValueType type, unsigned depth, unsigned bits, bool uniform);
Node *generate_leaf(Generator *generator, ValueType type, bool uniform);
/* Any element of the variable. */
Node *generate_place(Generator *generator, unsigned variable, bool uniform);
/* Returns a node the lanes of `type`, and leaves its scalar type. */
Node *generate_lanes(Generator *generator, Node *node, unsigned lanes);
/* A uint under `limit`. */
Node *generate_below(Generator *generator, unsigned limit, bool uniform);
Node *generate_condition(Generator *generator, unsigned depth, bool uniform);
/* Returns false for every item, though no compiler can know it. */
Node *generate_never(Generator *generator);

/* A kind of statement: how often it is wanted here, or 0, and a function that adds one to a block. */
typedef struct {
    unsigned (*weight)(const Generator *generator, ControlContext context);
    void (*add)(Generator *generator, Node *block, ControlContext context);
} StatementMaker;

extern const StatementMaker assignment_maker, declaration_maker, observation_maker, call_maker;
extern const StatementMaker if_maker, loop_maker, switch_maker, label_maker, jump_maker;
extern const StatementMaker barrier_maker, exchange_maker, tree_maker, uneven_loop_maker, atomic_maker,
    collective_maker;

bool is_uniform_here(const Generator *generator, ControlContext context);
bool may_nest(const Generator *generator, ControlContext context);
bool may_loop(const Generator *generator, ControlContext context);
/* For the body of a loop. */
ControlContext context_in_loop(Generator *generator, ControlContext context, bool uniform);
/* Takes ownership of the nodes. The counter has the type of `start`; the caller adds the body. */
Node *make_for(Generator *generator, Operation comparison, Node *start, Node *bound, Node *step);

void generate_statements(Generator *generator, Node *block, ControlContext context, unsigned count);
/* A few statements, whose variables end with the block. */
Node *generate_block(Generator *generator, ControlContext context);
/* Adds a declaration of a plain variable. Takes ownership of `value`. */
unsigned generate_declaration(Generator *generator, Node *block, Node *value, bool uniform);
/* Adds a statement that makes `value`, which it takes, count towards an output. */
void generate_use(Generator *generator, Node *block, Node *value);

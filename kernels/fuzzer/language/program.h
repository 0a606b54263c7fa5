/* A generated program: a typed tree for each function, its variables, and how it is built and launched. */
#pragma once

#include "common/util/alloc.h"
#include "kernels/fuzzer/language/operation.h"
#include "kernels/fuzzer/language/poison_state.h"

enum { MAX_LANES = 16, MAX_GROUP_ITEMS = 256, MAX_VARIABLES = 256, MAX_FUNCTIONS = 4 };
enum { MAX_PARAMETERS = 4, MAX_MEMBERS = 5 };

/* With no lanes it is the type of a statement, or of a whole record. */
typedef struct {
    Type scalar;
    unsigned lanes;
} ValueType;

#define NO_TYPE ((ValueType){0})
#define SCALAR(type) ((ValueType){type, 1})

/* Each comment gives the children, and then what else the node uses. */
typedef enum {
    NODE_LITERAL,     /* `value` in every lane */
    NODE_PLACE,       /* the index, if it is an array; `variable`, and the member in `value` */
    NODE_QUERY,       /* an ItemQuery in `form`, its dimension in `value` */
    NODE_OPERATION,   /* the operands; `operation` */
    NODE_CONVERT,     /* the operand; `form` says whether it saturates */
    NODE_REINTERPRET, /* the operand */
    NODE_SWIZZLE,     /* the operand; four bits of `value` for each lane */
    NODE_VECTOR,      /* its parts, or one scalar for all lanes */
    NODE_CHOICE,      /* a condition and two values */

    NODE_BLOCK,
    NODE_DECLARE,    /* the first elements of an array, or one value for each member; `variable` */
    NODE_ASSIGN,     /* a target and a value */
    NODE_IF,         /* a condition and two blocks */
    NODE_FOR,        /* start, bound, step and a block; `variable`, `operation` compares, Fuel in `form` */
    NODE_WHILE,      /* a condition and a block; Fuel in `form` */
    NODE_DO,         /* the same */
    NODE_SWITCH,     /* a selector, a block for each case from 0 on, and the default's */
    NODE_LABELLED,   /* a block, with a label after it */
    NODE_BREAK,      /* from here to NODE_RETURN: the jumps */
    NODE_CONTINUE,   /**/
    NODE_GOTO,       /* to the end of the innermost NODE_LABELLED */
    NODE_RETURN,     /* the value, in a helper */
    NODE_BARRIER,    /* Fence bits in `form` */
    NODE_ATOMIC,     /* a target and an operand; the target's variable has the operation */
    NODE_COLLECTIVE, /* a target and an operand; a Collective in `form`, `operation` */
    NODE_CALL,       /* a target and the arguments; the function in `value` */
} NodeKind;

typedef enum {
    QUERY_GLOBAL_ID,
    QUERY_LOCAL_ID,
    QUERY_GROUP_ID,
    QUERY_LOCAL_SIZE,
    QUERY_GLOBAL_SIZE,
    QUERY_GROUP_COUNT,
    QUERY_OFFSET,
    QUERY_GROUP_ITEMS, /* written as a literal, which follows when the launch shrinks */
} ItemQuery;

typedef enum {
    COLLECTIVE_REDUCE,
    COLLECTIVE_INCLUSIVE,
    COLLECTIVE_EXCLUSIVE,
    COLLECTIVE_FIRST, /* these two broadcast */
    COLLECTIVE_LAST,
    COLLECTIVE_ANY,
    COLLECTIVE_ALL,
} Collective;

typedef enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2 } Fence;
/* Fuel is a limit on a loop's trips, which makes every program end. This says where it comes from. Only the
 * reducer removes it. */
typedef enum { FUEL_ARGUMENT, FUEL_LITERAL, FUEL_NONE } Fuel;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    ValueType type;
    Operation operation;
    unsigned form, variable;
    uint64_t value;
    bool is_target; /* it is written to */
    uint64_t seen;  /* its first lane when the interpreter last met it */
    Node **children;
    size_t child_count;
};

/* Those from SPACE_LOCAL on belong to the kernel, which passes them to the helpers that need them. */
typedef enum {
    SPACE_PRIVATE,
    SPACE_COUNTER, /* of a NODE_FOR */
    SPACE_POINTER, /* a parameter that points to the caller's record */
    SPACE_LOCAL,
    SPACE_OUTPUT,
    SPACE_INPUT,
    SPACE_ARGUMENT,
    SPACE_INDEX,
} Space;

/* Every program has these. An item's `id` is its `lid` plus the items of all earlier groups. */
enum { VARIABLE_ID, VARIABLE_LID, VARIABLE_FUEL, FIRST_OWN_VARIABLE };

typedef struct {
    ValueType type;
    unsigned count; /* 0 unless it is an array */
} Layout;

typedef struct {
    Space space;
    Layout layout;    /* with no lanes, the program's record */
    uint64_t value;   /* of an argument; of an input, the seed of its contents, or 0 for zeros */
    Operation atomic; /* the only one that is applied to it, so that the order cannot matter */
    bool is_volatile;
} Variable;

typedef struct {
    ValueType result;
    unsigned parameters[MAX_PARAMETERS], parameter_count;
    Node *body; /* NULL if there is no such function */
} Function;

typedef enum {
    STYLE_UNOPTIMISED = 1 << 0,
    STYLE_NEWEST_LANGUAGE = 1 << 1,
    OPTION_STYLES = STYLE_UNOPTIMISED | STYLE_NEWEST_LANGUAGE, /* the others show in the source */
    STYLE_REQUIRED_SIZE = 1 << 2,
    STYLE_SIZE_HINT = 1 << 3,
    STYLE_VECTOR_HINT = 1 << 4,
    STYLE_RESTRICT = 1 << 5,
    STYLE_STATIC_HELPERS = 1 << 6,
    STYLE_UNROLL_HINTS = 1 << 7,
    STYLE_TWIN = 1 << 8, /* a copy of the kernel stands beside it, as some miscompilations need */
    LAST_STYLE = STYLE_TWIN,
} ProgramStyle;

typedef struct {
    unsigned dimensions;
    unsigned local[3], groups[3], offset[3]; /* 1, 1 and 0 in an unused dimension */
} Launch;

enum { KERNEL_FUNCTION = 0 };

typedef struct {
    Function functions[MAX_FUNCTIONS]; /* each calls only later ones */
    Variable variables[MAX_VARIABLES];
    Layout members[MAX_MEMBERS]; /* of the record */
    unsigned variable_count, member_count;
    Launch launch;
    unsigned styles, c_version;
    StatePoison poison; /* applied before the kernel runs */
} Program;

bool value_type_equal(ValueType a, ValueType b);

/* Takes ownership of the children. */
Node *node_with(NodeKind kind, ValueType type, Node *const *children, size_t count);
#define node_new(kind, type, ...)                                                                            \
    node_with(kind, type, (Node *const[]){__VA_ARGS__}, sizeof((Node *const[]){__VA_ARGS__}) / sizeof(void *))
Node *node_leaf(NodeKind kind, ValueType type);
Node *node_literal(ValueType type, uint64_t bits);
/* Returns `node` itself if it has that scalar type already. */
Node *node_convert(Node *node, Type scalar);
Node *node_copy(const Node *node);
void node_free(Node *node);
void node_add(Node *parent, Node *child);
void node_insert(Node *parent, size_t at, Node *child);
/* Takes a child out, and gives it to the caller. */
Node *node_take(Node *parent, size_t at);
bool node_is_statement(const Node *node);
bool node_is_loop(const Node *node);
/* The place that a statement writes to, or NULL. */
Node *node_target(const Node *statement);

/* With an empty kernel, launched as one item. */
Program *program_new(void);
Program *program_copy(const Program *program);
/* Accepts NULL. */
void program_free(Program *program);
/* There must be room for it. */
unsigned program_add_variable(Program *program, Variable variable);
/* `member` counts only in a record. `index` is taken, and is NULL unless that is an array. */
Node *program_place(const Program *program, unsigned variable, unsigned member, Node *index);
Layout program_layout(const Program *program, const Node *place);

typedef void Visitor(Node *node, void *context);
/* Parents before their children. */
void node_visit(Node *node, Visitor *visit, void *context);
/* The same for a function and all that it may call. */
void program_visit(const Program *program, unsigned function, Visitor *visit, void *context);
void program_find_called(const Program *program, unsigned function, bool called[MAX_FUNCTIONS]);
/* The variables that a function, or one that it calls, refers to. */
void program_find_used(const Program *program, unsigned function, bool used[MAX_VARIABLES]);

unsigned launch_group_items(const Launch *launch);
unsigned launch_items(const Launch *launch);

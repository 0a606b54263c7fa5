#include "kernels/fuzzer/language/constructs.h"

#include <assert.h>

typedef enum {
    CONSTRUCT_BARRIER,
    CONSTRUCT_COLLECTIVE,
    CONSTRUCT_VOTE,
    CONSTRUCT_ATOMIC,
    CONSTRUCT_HELPER,
    CONSTRUCT_LOOP,
    CONSTRUCT_SWITCH,
    CONSTRUCT_BREAK,
    CONSTRUCT_CONTINUE,
    CONSTRUCT_GOTO,
    CONSTRUCT_RETURN,
    CONSTRUCT_ARRAY,
    CONSTRUCT_STRUCT,
    CONSTRUCT_VOLATILE,
    CONSTRUCT_VECTOR,
    CONSTRUCT_FLOATING,
    CONSTRUCT_SATURATION,
    CONSTRUCT_OFFSET,
    CONSTRUCT_COLUMN,
    CONSTRUCT_UNOPTIMISED,
    CONSTRUCT_TWIN,
    FIRST_COMMON_CONSTRUCT,
    CONSTRUCT_IF = FIRST_COMMON_CONSTRUCT,
    CONSTRUCT_LOCAL,
    CONSTRUCT_MULTIPLY,
    CONSTRUCT_DIVIDE,
    CONSTRUCT_SHIFT,
    FIRST_BUILT_IN_CONSTRUCT,
} Construct;

static_assert(FIRST_BUILT_IN_CONSTRUCT + OPERATION_COUNT - FIRST_BUILT_IN <= 64, "the traits fit a word");

static const char *const names[FIRST_BUILT_IN_CONSTRUCT] = {
    "barrier", "collective",  "vote",  "atomic", "helper",   "loop",     "switch",   "break",      "continue",
    "goto",    "return",      "array", "struct", "volatile", "vector",   "floating", "saturation", "offset",
    "column",  "unoptimised", "twin",  "if",     "local",    "multiply", "divide",   "shift",
};

#define BIT(construct) (UINT64_C(1) << (construct))

typedef struct {
    const Program *program;
    uint64_t constructs;
} ConstructSearch;

static uint64_t of_operation(Operation operation) {
    if (operation >= FIRST_BUILT_IN)
        return BIT(FIRST_BUILT_IN_CONSTRUCT + operation - FIRST_BUILT_IN);
    return operation == OP_MULTIPLY                                    ? BIT(CONSTRUCT_MULTIPLY)
           : operation == OP_DIVIDE || operation == OP_REMAINDER       ? BIT(CONSTRUCT_DIVIDE)
           : operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT ? BIT(CONSTRUCT_SHIFT)
                                                                       : 0;
}

static uint64_t of_variable(const Variable *variable) {
    if (variable->space > SPACE_POINTER)
        return variable->space == SPACE_LOCAL ? BIT(CONSTRUCT_LOCAL) : 0;
    return (variable->layout.count ? BIT(CONSTRUCT_ARRAY) : 0) |
           (variable->layout.type.lanes ? 0 : BIT(CONSTRUCT_STRUCT)) |
           (variable->is_volatile ? BIT(CONSTRUCT_VOLATILE) : 0);
}

static void note_node(Node *node, void *context) {
    static const uint64_t of_kind[NODE_CALL + 1] = {
        [NODE_CHOICE] = BIT(CONSTRUCT_IF),     [NODE_IF] = BIT(CONSTRUCT_IF),
        [NODE_FOR] = BIT(CONSTRUCT_LOOP),      [NODE_WHILE] = BIT(CONSTRUCT_LOOP),
        [NODE_DO] = BIT(CONSTRUCT_LOOP),       [NODE_SWITCH] = BIT(CONSTRUCT_SWITCH),
        [NODE_BREAK] = BIT(CONSTRUCT_BREAK),   [NODE_CONTINUE] = BIT(CONSTRUCT_CONTINUE),
        [NODE_GOTO] = BIT(CONSTRUCT_GOTO),     [NODE_BARRIER] = BIT(CONSTRUCT_BARRIER),
        [NODE_ATOMIC] = BIT(CONSTRUCT_ATOMIC), [NODE_CALL] = BIT(CONSTRUCT_HELPER),
    };
    ConstructSearch *search = context;
    uint64_t constructs = of_kind[node->kind];
    if (node->kind == NODE_OPERATION)
        constructs = of_operation(node->operation);
    else if (node->kind == NODE_PLACE)
        constructs = of_variable(&search->program->variables[node->variable]);
    else if (node->kind == NODE_CONVERT && node->form)
        constructs = BIT(CONSTRUCT_SATURATION);
    else if (node->kind == NODE_COLLECTIVE)
        constructs = BIT(node->form >= COLLECTIVE_ANY ? CONSTRUCT_VOTE : CONSTRUCT_COLLECTIVE);
    /* The return that ends a helper is no jump. */
    for (size_t i = 1; node->kind != NODE_BLOCK && node_is_statement(node) && i <= node->child_count; i++) {
        const Node *block = node->children[i - 1];
        for (size_t at = 0; block->kind == NODE_BLOCK && at < block->child_count; at++)
            constructs |= block->children[at]->kind == NODE_RETURN ? BIT(CONSTRUCT_RETURN) : 0;
    }
    constructs |= node->type.lanes > 1 ? BIT(CONSTRUCT_VECTOR) : 0;
    search->constructs |=
        constructs | (node->type.lanes && type_is_float(node->type.scalar) ? BIT(CONSTRUCT_FLOATING) : 0);
}

uint64_t constructs_of(const Program *program) {
    const Launch *launch = &program->launch;
    ConstructSearch search = {program, 0};
    program_visit(program, KERNEL_FUNCTION, note_node, &search);
    return search.constructs |
           (launch->offset[0] || launch->offset[1] || launch->offset[2] ? BIT(CONSTRUCT_OFFSET) : 0) |
           (launch->local[0] == 1 && launch_group_items(launch) > 1 ? BIT(CONSTRUCT_COLUMN) : 0) |
           (program->styles & STYLE_UNOPTIMISED ? BIT(CONSTRUCT_UNOPTIMISED) : 0) |
           (program->styles & STYLE_TWIN ? BIT(CONSTRUCT_TWIN) : 0);
}

uint64_t constructs_essential(uint64_t constructs) {
    uint64_t built_ins = ~(BIT(FIRST_BUILT_IN_CONSTRUCT) - 1),
             rare = built_ins | (BIT(FIRST_COMMON_CONSTRUCT) - 1);
    bool has_jumps = constructs & (BIT(CONSTRUCT_RETURN + 1) - BIT(CONSTRUCT_LOOP));
    /* When control flow diverges around a barrier, that identifies the bug, and the arithmetic does not. */
    if (constructs & BIT(CONSTRUCT_BARRIER) && (has_jumps || constructs & BIT(CONSTRUCT_IF)))
        rare &= ~(built_ins | BIT(CONSTRUCT_VECTOR) | BIT(CONSTRUCT_FLOATING) | BIT(CONSTRUCT_SATURATION));
    if (!has_jumps && !(constructs & rare & built_ins))
        rare |= BIT(CONSTRUCT_IF);
    return constructs & rare & ~BIT(CONSTRUCT_IF) ? constructs & rare : constructs;
}

void constructs_name(Text *out, uint64_t constructs) {
    size_t start = out->length;
    for (unsigned construct = 0; construct < 64; construct++)
        if (constructs & BIT(construct))
            text_printf(out, "%s%s", out->length > start ? "-" : "",
                        construct < FIRST_BUILT_IN_CONSTRUCT
                            ? names[construct]
                            : operation_spelling(FIRST_BUILT_IN + construct - FIRST_BUILT_IN_CONSTRUCT));
    text_add(out, constructs ? "" : "plain");
}

static void note_detail(Node *node, void *context) {
    static const char *const of_kind[NODE_CALL + 1] = {[NODE_QUERY] = "query",
                                                       [NODE_CONVERT] = "convert",
                                                       [NODE_REINTERPRET] = "reinterpret",
                                                       [NODE_SWIZZLE] = "swizzle"};
    const char *word = node->kind == NODE_OPERATION && node->operation < FIRST_BUILT_IN
                           ? operation_spelling(node->operation)
                           : of_kind[node->kind];
    if (word && !text_list_has(context, word))
        text_list_add(context, word);
}

char *constructs_list_needs(const Program *program, const char *kind) {
    uint64_t all = constructs_of(program), waits = all & (BIT(CONSTRUCT_VOTE + 1) - 1);
    /* Around a barrier, arithmetic only serves to make items differ. */
    bool is_of_flow = all & BIT(CONSTRUCT_BARRIER) &&
                      all & (BIT(CONSTRUCT_IF) | (BIT(CONSTRUCT_RETURN + 1) - BIT(CONSTRUCT_LOOP)));
    uint64_t rest = (is_of_flow ? constructs_essential(all) | (all & BIT(CONSTRUCT_IF)) : all) & ~waits;
    Text words = {0};
    text_printf(&words, "%s:", kind);
    constructs_name(&words, waits);
    for (unsigned construct = 0; construct < 64; construct++)
        if (rest & BIT(construct)) {
            text_add(&words, " ");
            constructs_name(&words, BIT(construct));
        }
    TextList details = {0};
    if (!is_of_flow)
        program_visit(program, KERNEL_FUNCTION, note_detail, &details);
    for (size_t i = 0; i < details.count; i++)
        text_printf(&words, " %s", details.items[i]);
    text_list_clear(&details);
    return text_take(&words);
}

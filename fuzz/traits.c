#include "fuzz/traits.h"

#include <assert.h>

typedef enum {
    TRAIT_BARRIER,
    TRAIT_COLLECTIVE,
    TRAIT_VOTE,
    TRAIT_ATOMIC,
    TRAIT_HELPER,
    TRAIT_LOOP,
    TRAIT_SWITCH,
    TRAIT_BREAK,
    TRAIT_CONTINUE,
    TRAIT_GOTO,
    TRAIT_RETURN,
    TRAIT_ARRAY,
    TRAIT_STRUCT,
    TRAIT_VOLATILE,
    TRAIT_VECTOR,
    TRAIT_FLOATING,
    TRAIT_SATURATION,
    TRAIT_OFFSET,
    TRAIT_COLUMN,
    TRAIT_UNOPTIMISED,
    TRAIT_TWIN,
    FIRST_COMMON_TRAIT,
    TRAIT_IF = FIRST_COMMON_TRAIT,
    TRAIT_LOCAL,
    TRAIT_CHOICE,
    TRAIT_MULTIPLY,
    TRAIT_DIVIDE,
    TRAIT_SHIFT,
    FIRST_BUILT_IN_TRAIT,
} Trait;

static_assert(FIRST_BUILT_IN_TRAIT + OPERATION_COUNT - FIRST_BUILT_IN <= 64, "the traits fit a word");

static const char *const names[FIRST_BUILT_IN_TRAIT] = {
    "barrier", "collective",  "vote",  "atomic", "helper",   "loop",   "switch",   "break",      "continue",
    "goto",    "return",      "array", "struct", "volatile", "vector", "floating", "saturation", "offset",
    "column",  "unoptimised", "twin",  "if",     "local",    "choice", "multiply", "divide",     "shift",
};

#define BIT(trait) (UINT64_C(1) << (trait))

typedef struct {
    const Program *program;
    uint64_t traits;
} Discovery;

static uint64_t of_operation(Operation operation) {
    if (operation >= FIRST_BUILT_IN)
        return BIT(FIRST_BUILT_IN_TRAIT + operation - FIRST_BUILT_IN);
    return operation == OP_MULTIPLY                                    ? BIT(TRAIT_MULTIPLY)
           : operation == OP_DIVIDE || operation == OP_REMAINDER       ? BIT(TRAIT_DIVIDE)
           : operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT ? BIT(TRAIT_SHIFT)
                                                                       : 0;
}

static uint64_t of_variable(const Variable *variable) {
    if (variable->space > SPACE_POINTER)
        return variable->space == SPACE_LOCAL ? BIT(TRAIT_LOCAL) : 0;
    return (variable->layout.count ? BIT(TRAIT_ARRAY) : 0) |
           (variable->layout.type.lanes ? 0 : BIT(TRAIT_STRUCT)) |
           (variable->is_volatile ? BIT(TRAIT_VOLATILE) : 0);
}

static void note_node(Node *node, void *context) {
    static const uint64_t of_kind[NODE_CALL + 1] = {
        [NODE_CHOICE] = BIT(TRAIT_CHOICE), [NODE_IF] = BIT(TRAIT_IF),
        [NODE_FOR] = BIT(TRAIT_LOOP),      [NODE_WHILE] = BIT(TRAIT_LOOP),
        [NODE_DO] = BIT(TRAIT_LOOP),       [NODE_SWITCH] = BIT(TRAIT_SWITCH),
        [NODE_BREAK] = BIT(TRAIT_BREAK),   [NODE_CONTINUE] = BIT(TRAIT_CONTINUE),
        [NODE_GOTO] = BIT(TRAIT_GOTO),     [NODE_BARRIER] = BIT(TRAIT_BARRIER),
        [NODE_ATOMIC] = BIT(TRAIT_ATOMIC), [NODE_CALL] = BIT(TRAIT_HELPER),
    };
    Discovery *survey = context;
    uint64_t traits = of_kind[node->kind];
    if (node->kind == NODE_OPERATION)
        traits = of_operation(node->operation);
    else if (node->kind == NODE_PLACE)
        traits = of_variable(&survey->program->variables[node->variable]);
    else if (node->kind == NODE_CONVERT && node->form)
        traits = BIT(TRAIT_SATURATION);
    else if (node->kind == NODE_COLLECTIVE)
        traits = BIT(node->form >= COLLECTIVE_ANY ? TRAIT_VOTE : TRAIT_COLLECTIVE);
    /* The return that ends a helper is no jump. */
    for (size_t i = 1; node->kind != NODE_BLOCK && node_is_statement(node) && i <= node->kid_count; i++) {
        const Node *block = node->kids[i - 1];
        for (size_t at = 0; block->kind == NODE_BLOCK && at < block->kid_count; at++)
            traits |= block->kids[at]->kind == NODE_RETURN ? BIT(TRAIT_RETURN) : 0;
    }
    traits |= node->type.lanes > 1 ? BIT(TRAIT_VECTOR) : 0;
    survey->traits |=
        traits | (node->type.lanes && type_is_float(node->type.scalar) ? BIT(TRAIT_FLOATING) : 0);
}

uint64_t traits_of(const Program *program) {
    const Launch *launch = &program->launch;
    Discovery survey = {program, 0};
    program_visit(program, KERNEL_FUNCTION, note_node, &survey);
    return survey.traits |
           (launch->offset[0] || launch->offset[1] || launch->offset[2] ? BIT(TRAIT_OFFSET) : 0) |
           (launch->local[0] == 1 && launch_group_items(launch) > 1 ? BIT(TRAIT_COLUMN) : 0) |
           (program->styles & STYLE_UNOPTIMISED ? BIT(TRAIT_UNOPTIMISED) : 0) |
           (program->styles & STYLE_TWIN ? BIT(TRAIT_TWIN) : 0);
}

uint64_t traits_essential(uint64_t traits) {
    uint64_t built_ins = ~(BIT(FIRST_BUILT_IN_TRAIT) - 1), rare = built_ins | (BIT(FIRST_COMMON_TRAIT) - 1);
    bool has_jumps = traits & (BIT(TRAIT_RETURN + 1) - BIT(TRAIT_LOOP));
    /* Where paths part around a barrier, it is their shape that matters, and not what is computed on them. */
    if (traits & BIT(TRAIT_BARRIER) && (has_jumps || traits & BIT(TRAIT_IF)))
        rare &= ~(built_ins | BIT(TRAIT_VECTOR) | BIT(TRAIT_FLOATING) | BIT(TRAIT_SATURATION));
    if (!has_jumps && !(traits & rare & built_ins))
        rare |= BIT(TRAIT_IF);
    return traits & rare & ~BIT(TRAIT_IF) ? traits & rare : traits;
}

void traits_name(Text *out, uint64_t traits) {
    size_t start = out->length;
    for (unsigned trait = 0; trait < 64; trait++)
        if (traits & BIT(trait))
            text_printf(out, "%s%s", out->length > start ? "-" : "",
                        trait < FIRST_BUILT_IN_TRAIT
                            ? names[trait]
                            : operation_spelling(FIRST_BUILT_IN + trait - FIRST_BUILT_IN_TRAIT));
    text_add(out, traits ? "" : "plain");
}

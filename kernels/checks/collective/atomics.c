#include "kernels/checks/collective/atomic_forms.h"

enum { GROUP_SIZE = 160 };

/* The contended cells. From FIRST_WORD on come words for or, then for xor, then for and. */
enum { BY_INC, BY_DEC, BY_ADD, BY_SUB, BY_CMPXCHG, BY_XCHG, BY_MIN, BY_MAX, FALL, RISE, FIRST_WORD };
/* A ticket is a number derived from an atomic's return value, which each contending item must get exactly
 * once. The cells up to BY_XCHG give tickets, and so do these. */
enum { BY_OR = BY_XCHG + 1, BY_XOR, BY_AND, TICKET_KINDS };

/* The moves of work_alone() in atomics.cl. */
typedef enum {
    STORE,
    INC,
    XCHG,
    DEC,
    LOWER,
    RAISE,
    ADD,
    SUB,
    OR,
    XOR,
    AND,
    MISS,
    HIT,
    LOAD,
    MOVE_COUNT
} Move;
/* LOAD needs no operand, so its operands serve as the values for the contended minimum and maximum. */
enum { BID = LOAD };

#define NAMED(constant)                                                                                      \
    { #constant, constant }
static const struct {
    const char *name;
    int value;
} shared_with_kernel[] = {NAMED(BY_INC),     NAMED(BY_DEC), NAMED(BY_ADD), NAMED(BY_SUB), NAMED(BY_CMPXCHG),
                          NAMED(BY_XCHG),    NAMED(BY_MIN), NAMED(BY_MAX), NAMED(FALL),   NAMED(RISE),
                          NAMED(FIRST_WORD), NAMED(BY_OR),  NAMED(BY_XOR), NAMED(BY_AND), NAMED(BID)};

static const Type types[] = {TYPE_INT, TYPE_ULONG, TYPE_UINT, TYPE_LONG};

static Variant *add_variant(Plan *plan, Type type, unsigned form) {
    Variant *variant = atomic_forms_plan(plan, type, form);
    for (size_t i = 0; i < COUNT_OF(shared_with_kernel); i++)
        variant_define(variant, "%s %d", shared_with_kernel[i].name, shared_with_kernel[i].value);
    return variant;
}

static void plan_form(Plan *plan, unsigned form) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        /* The C11 forms come down to the same instructions, so one type will do for `quick`. */
        if (plan->profile != PROFILE_QUICK || !(form & AS_C11))
            add_variant(plan, types[i], form);
        else if (i == (plan->shard + form) % COUNT_OF(types))
            add_variant(plan, types[i], form)->in_shard = true;
}

/* Half of them lie where a carry or a sign matters. */
static uint64_t draw_operand(CaseContext *context, Type type) {
    const uint64_t edges[] = {0, UINT64_C(1) << 31, UINT64_C(1) << 32, UINT64_C(1) << 63};
    uint64_t choice = context_random(context);
    uint64_t bits = choice & 1 ? context_random(context) : edges[choice / 2 % 4] + choice / 8 % 4 - 2;
    return bits & type_mask(type);
}

static uint64_t lower_of(Type type, uint64_t a, uint64_t b) {
    return type_rank(type, a) < type_rank(type, b) ? a : b;
}

static uint64_t higher_of(Type type, uint64_t a, uint64_t b) {
    return type_rank(type, a) > type_rank(type, b) ? a : b;
}

static uint64_t after_move(Move move, Type type, uint64_t cell, uint64_t operand) {
    const uint64_t results[MOVE_COUNT] = {
        [STORE] = operand,
        [INC] = cell + 1,
        [XCHG] = operand,
        [DEC] = cell - 1,
        [LOWER] = lower_of(type, cell, operand),
        [RAISE] = higher_of(type, cell, operand),
        [ADD] = cell + operand,
        [SUB] = cell - operand,
        [OR] = cell | operand,
        [XOR] = cell ^ operand,
        [AND] = cell & operand,
        [MISS] = cell,
        [HIT] = ~operand,
        [LOAD] = cell,
    };
    return results[move] & type_mask(type);
}

static void expect_work_alone(Case *test, CaseContext *context, const Buffer *olds, Buffer *operands) {
    static const char *const fields[MOVE_COUNT] = {
        "a load after a store",
        "inc",
        "xchg after inc",
        "dec after xchg",
        "min after dec",
        "max after min",
        "add after max",
        "sub after add",
        "or after sub",
        "xor after or",
        "and after xor",
        "cmpxchg after and",
        "cmpxchg after one that must fail",
        "a load after cmpxchg",
    };
    Type type = olds->type;
    size_t items = olds->count / MOVE_COUNT;
    Comparison *expected = case_expect(test, olds);
    expect_fields(expected, fields, MOVE_COUNT);
    expected->hint = "no other item used this cell";
    for (size_t item = 0; item < items; item++) {
        uint64_t cell = 0;
        for (Move move = 0; move < MOVE_COUNT; move++) {
            uint64_t operand = move == HIT    ? cell
                               : move == MISS ? cell ^ UINT64_C(1) << item % type_bits(type)
                               : move == LOAD ? context_random(context) & type_mask(type)
                                              : draw_operand(context, type);
            buffer_set(operands, move * items + item, operand);
            expect_value(expected, move * items + item, move == STORE ? operand : cell);
            cell = after_move(move, type, cell, operand);
        }
    }
}

/* The items that contend for one set of cells. */
typedef struct {
    size_t first_item, contenders, first_cell;
    uint64_t start, step;
} ContendedCells;

static size_t words_for(size_t contenders, Type type) {
    return howmany(contenders, type_bits(type));
}

static void expect_contended(const ContendedCells *contended, Buffer *cells, Comparison *expected,
                             const Buffer *operands) {
    Type type = cells->type;
    uint64_t count = contended->contenders, start = contended->start, span = count * contended->step;
    uint64_t lowest = type_highest(type), highest = type_lowest(type);
    for (size_t me = 0; me < count; me++) {
        uint64_t bid =
            buffer_get(operands, BID * (operands->count / MOVE_COUNT) + contended->first_item + me);
        lowest = lower_of(type, lowest, bid);
        highest = higher_of(type, highest, bid);
    }
    const struct {
        uint64_t before, after;
    } changes[FIRST_WORD] = {
        [BY_INC] = {start, start + count},         [BY_DEC] = {~start, ~start - count},
        [BY_ADD] = {start, start + span},          [BY_SUB] = {start, start - span},
        [BY_CMPXCHG] = {start, start + span},      [BY_XCHG] = {start + span, 0},
        [BY_MIN] = {type_highest(type), lowest},   [BY_MAX] = {type_lowest(type), highest},
        [FALL] = {0, type_highest(type) - lowest}, [RISE] = {0, highest - type_lowest(type)},
    };
    for (size_t cell = 0; cell < FIRST_WORD; cell++) {
        buffer_set(cells, contended->first_cell + cell, changes[cell].before);
        expect_value(expected, contended->first_cell + cell, changes[cell].after);
    }
    size_t words = words_for(count, type), first_word = contended->first_cell + FIRST_WORD;
    for (size_t word = 0; word < words; word++) {
        uint64_t owned = UINT64_MAX >> (64 - howmany(count - word, words));
        expect_value(expected, first_word + word, owned);
        expect_value(expected, first_word + words + word, owned);
        buffer_set(cells, first_word + 2 * words + word, UINT64_MAX);
        expect_value(expected, first_word + 2 * words + word, ~owned);
    }
}

static void expect_every_ticket(Case *test, const Buffer *marks) {
    static const char *const fields[TICKET_KINDS] = {
        "the ticket from inc", "the ticket from dec",     "the ticket from add",
        "the ticket from sub", "the ticket from cmpxchg", "the ticket from xchg",
        "the ticket from or",  "the ticket from xor",     "the ticket from and",
    };
    Comparison *expected = case_expect_data(test, marks, (Data){.kind = DATA_FILL, .value = 1});
    expect_fields(expected, fields, TICKET_KINDS);
    expected->hint = "contending items got back a wrong value, or the same one twice";
}

/* Of an odd number, modulo 2^64. Each round of Newton's method doubles the bits that are right. */
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    return inverse;
}

static Argument value_of(Case *test, Type type, uint64_t bits) {
    void *bytes = case_alloc(test, 1, type_size(type));
    type_store(type, bytes, 0, bits);
    return ARG_BYTES(bytes, type_size(type));
}

static void make(Case *test, CaseContext *context) {
    Type type = context->variant->type;
    bool in_local = context->variant->number & IN_LOCAL;
    size_t local = context_group_size(context, GROUP_SIZE), items = context_group_count(context) * local;
    size_t contenders = in_local ? local : items, cell_count = FIRST_WORD + 3 * words_for(contenders, type);
    /* Counting up and down both cross a multiple of 2^32. */
    ContendedCells contended = {.contenders = contenders,
                                .start = (UINT64_C(1) << 32) - contenders / 2,
                                .step = context_random(context) | 1};

    Buffer *olds = case_output(test, "old value", type, MOVE_COUNT * items);
    Buffer *cells = case_input(test, "contended cell", type, items / contenders * cell_count);
    cells->guarded = true;
    Buffer *marks = case_output(test, "mark", TYPE_UCHAR, TICKET_KINDS * items);
    Buffer *operands = case_input(test, "operand", type, MOVE_COUNT * items);
    Argument arguments[] = {
        ARG_BUFFER(olds),
        ARG_BUFFER(cells),
        ARG_BUFFER(marks),
        ARG_BUFFER(operands),
        value_of(test, type, contended.start),
        value_of(test, type, contended.step),
        value_of(test, type, inverse_of(contended.step)),
        in_local ? ARG_LOCAL((cell_count + local) * type_size(type))
                 : ARG_BUFFER(case_output(test, "own cell", type, items)),
        ARG_UINT(in_local ? cell_count : false),
    };
    case_launch_with(test, "atomics", range_1d(items, local), arguments, COUNT_OF(arguments));
    if (!in_local) {
        arguments[COUNT_OF(arguments) - 1] = ARG_UINT(true);
        case_launch_with(test, "atomics", range_1d(items, local), arguments, COUNT_OF(arguments));
    }

    expect_work_alone(test, context, olds, operands);
    expect_every_ticket(test, marks);
    Comparison *expected = case_expect(test, cells);
    expected->hint = "an update was lost or wrong";
    for (; contended.first_item < items;
         contended.first_item += contenders, contended.first_cell += cell_count)
        expect_contended(&contended, cells, expected, operands);
}

static void plan_global(Plan *plan) {
    plan_form(plan, 0);
}

static void plan_local(Plan *plan) {
    plan_form(plan, IN_LOCAL);
}

static void plan_c11_global(Plan *plan) {
    plan_form(plan, AS_C11);
}

static void plan_c11_local(Plan *plan) {
    plan_form(plan, AS_C11 | IN_LOCAL);
}

#define ALONE_AND " stores and returns the right value, alone and when "

const Check collective_atomic_global = {
    .name = "collective.atomic_global",
    .description = "Every atomic operation on global memory" ALONE_AND "all groups contend.",
    .source = "collective/atomics.cl",
    .plan = plan_global,
    .make = make,
};

const Check collective_atomic_local = {
    .name = "collective.atomic_local",
    .description = "Every atomic operation on local memory" ALONE_AND "a group's items contend.",
    .source = "collective/atomics.cl",
    .plan = plan_local,
    .make = make,
};

const Check collective_atomic_c11_global = {
    .name = "collective.atomic_c11_global",
    .description = "Every atomic operation of OpenCL C 2.0 on global memory" ALONE_AND "all groups contend.",
    .source = "collective/atomics.cl",
    .needs = FEATURE_DEVICE_SCOPE_ATOMICS,
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_c11_global,
    .make = make,
};

const Check collective_atomic_c11_local = {
    .name = "collective.atomic_c11_local",
    .description =
        "Every atomic operation of OpenCL C 2.0 on local memory" ALONE_AND "a group's items contend.",
    .source = "collective/atomics.cl",
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_c11_local,
    .make = make,
};

// Every atomic operation, once for each item. U is T's unsigned twin. No item ever waits for another.
#include "collective/atomic_forms.cl"

// On a cell of the item's own, where each returned value shows what the operation before it stored.
static void work_alone(CELL *cell, global T *olds, global const T *operands, size_t items) {
#define NEXT(call) *olds = (call), olds += items, operands += items
    STORE(cell, *operands);
    NEXT(LOAD(cell));
    NEXT(INCREMENT(cell));
    NEXT(EXCHANGE(cell, *operands));
    NEXT(DECREMENT(cell));
    NEXT(FETCH(min, cell, *operands));
    NEXT(FETCH(max, cell, *operands));
    NEXT(FETCH(add, cell, *operands));
    NEXT(FETCH(sub, cell, *operands));
    NEXT(FETCH(or, cell, *operands));
    NEXT(FETCH(xor, cell, *operands));
    NEXT(FETCH(and, cell, *operands));
    NEXT(replace(cell, *operands, ~*operands));
    NEXT(replace(cell, *operands, ~*operands));
    *olds = LOAD(cell);
}

// Whatever the order, the values that the contenders get back turn into each ticket from 0 up once. A ticket
// that is given twice leaves another unmarked.
static void contend(CELL *cells, global uchar *marks, uint me, uint contenders, size_t items, T bid, U start,
                    U step, U step_inverse) {
#define MARK(kind, ticket)                                                                                   \
    marks[kind * items + min((U)(ticket), (U)(contenders - 1))] = (U)(ticket) < contenders
    U old = INCREMENT(cells + BY_INC);
    MARK(BY_INC, old - start);
    old = DECREMENT(cells + BY_DEC);
    MARK(BY_DEC, ~start - old);
    old = FETCH(add, cells + BY_ADD, step);
    MARK(BY_ADD, (old - start) * step_inverse);
    old = FETCH(sub, cells + BY_SUB, step);
    MARK(BY_SUB, (start - old) * step_inverse);

    // One try, and a plain addition if that fails: retries could take very long.
    old = LOAD(cells + BY_CMPXCHG);
    if (!try_replace(cells + BY_CMPXCHG, old, old + step))
        old = FETCH(add, cells + BY_CMPXCHG, step);
    MARK(BY_CMPXCHG, (old - start) * step_inverse);

    // The cell starts with the value past the last ticket, and hand_in() marks the one that it ends with.
    old = EXCHANGE(cells + BY_XCHG, start + me * step);
    if (old != start + contenders * step)
        MARK(BY_XCHG, (old - start) * step_inverse);

    // What the items took off or put on adds up to the whole change.
    T lowest = FETCH(min, cells + BY_MIN, bid), highest = FETCH(max, cells + BY_MAX, bid);
    if (bid < lowest)
        FETCH(add, cells + FALL, (U)lowest - (U)bid);
    if (bid > highest)
        FETCH(add, cells + RISE, (U)bid - (U)highest);

    // Each item has a bit in a word that it shares with far items, and counts those that came before it.
    uint words = (contenders + BITS - 1) / BITS, word = me % words;
    U bit = (U)1 << me / words;
    old = FETCH(or, cells + FIRST_WORD + word, bit);
    MARK(BY_OR, word + words * popcount(old));
    old = FETCH(xor, cells + FIRST_WORD + words + word, bit);
    MARK(BY_XOR, word + words * popcount(old));
    old = FETCH(and, cells + FIRST_WORD + 2 * words + word, ~bit);
    MARK(BY_AND, word + words * popcount(~old));
}

static void hand_in(CELL *cells, global uchar *marks, uint contenders, size_t items, U start,
                    U step_inverse) {
    U old = EXCHANGE(cells + BY_XCHG, 0);
    MARK(BY_XCHG, (old - start) * step_inverse);
}

#if IN_LOCAL
// `arenas` has the starting values of each group's cells, and gets their last ones.
kernel void atomics(global T *olds, global T *arenas, global uchar *marks, global const T *operands, U start,
                    U step, U step_inverse, local T *room, uint cell_count) {
    uint me = get_local_id(0), size = get_local_size(0);
    size_t item = get_global_id(0), items = get_global_size(0);
    CELL *cells = (CELL *)room;
    arenas += get_group_id(0) * cell_count;
    marks += item - me;
    for (uint cell = me; cell < cell_count; cell += size)
        STORE(cells + cell, arenas[cell]);
    barrier(CLK_LOCAL_MEM_FENCE);
    contend(cells, marks, me, size, items, operands[BID * items + item], start, step, step_inverse);
    work_alone(cells + cell_count + me, olds + item, operands + item, items);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        hand_in(cells, marks, size, items, start, step_inverse);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint cell = me; cell < cell_count; cell += size)
        arenas[cell] = LOAD(cells + cell);
}
#else
// It is launched again, `closing`, once every item has had its turn.
kernel void atomics(global T *olds, global T *arena, global uchar *marks, global const T *operands, U start,
                    U step, U step_inverse, global T *own_cells, uint closing) {
    size_t item = get_global_id(0), items = get_global_size(0);
    if (!closing) {
        contend((CELL *)arena, marks, item, items, items, operands[BID * items + item], start, step,
                step_inverse);
        work_alone((CELL *)own_cells + item, olds + item, operands + item, items);
    } else if (item == 0) {
        hand_in((CELL *)arena, marks, items, items, start, step_inverse);
    }
}
#endif

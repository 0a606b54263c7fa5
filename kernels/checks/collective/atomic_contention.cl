#include "collective/atomic_forms.cl"

// Every item changes the same cells over and over, and keeps a ledger of what it has put into each, going by
// the values that it got back. Unless an update was lost, each cell ends as the sum of all ledgers.
kernel void hammer(global T *balances, global T *shared, uint rounds) {
    CELL *cells = (CELL *)shared;
    T me = get_global_id(0) + 1, bit = (T)1 << me % 2, ledger[CELL_COUNT] = {0};
    for (uint turn = 0; turn < rounds; turn++) {
        FETCH(add, cells, me);
        ledger[0] += me;
        FETCH(sub, cells + 1, me);
        ledger[1] -= me;
        T ticket = INCREMENT(cells + 2);
        ledger[2]++;
        DECREMENT(cells + 3);
        ledger[3]--;
        ledger[4] += ticket - EXCHANGE(cells + 4, ticket);
        T old = LOAD(cells + 5);
        ledger[5] += replace(cells + 5, old, old + me) == old ? me : 0;
        old = FETCH(max, cells + 6, ticket);
        ledger[6] += ticket > old ? ticket - old : 0;
        old = FETCH(xor, cells + 7, ticket);
        ledger[7] += (old ^ ticket) - old;
        ledger[8] += bit & ~FETCH(or, cells + 8, bit);
        ledger[8] -= bit & FETCH(and, cells + 8, ~bit);
    }
    for (uint cell = 0; cell < CELL_COUNT; cell++)
        FETCH(add, (CELL *)balances + cell, ledger[cell]);
}

kernel void settle(global T *balances, global const T *cells) {
    balances[get_global_id(0)] -= cells[get_global_id(0)];
}

// vloadN and vstoreN need only an element's alignment, so each array is entered at an odd element. An item's
// N elements go through every address space, and come out reversed. A field has 16 elements an item, and 3
// more. `one` is 1: loops of a known length would be unrolled, and take seconds to compile.
// NVIDIA's compiler unrolls the others too, unless it is told not to.
#define EACH_ELEMENT(N) _Pragma("unroll 1") for (uint i = 0; i < N * one; i++)
#define THROUGH(field, N)                                                                                    \
    vstore##N(vload##N(item, in + 1), 0, own + one);                                                         \
    EACH_ELEMENT(N) {                                                                                        \
        row[N - i] = own[1 + i];                                                                             \
    }                                                                                                        \
    vstore##N(vload##N(0, row + 1) + vload##N(me % 2, table + 1), 0, row + 2);                               \
    EACH_ELEMENT(N) {                                                                                        \
        own[3 + i] = row[2 + i];                                                                             \
    }                                                                                                        \
    vstore##N(vload##N(0, own + 3 * one), item, out + field * (16 * get_global_size(0) + 3) + 3);

kernel void move_vectors(global T *out, global const T *in, constant T *table, local T *rows, uint one) {
    size_t item = get_global_id(0), me = get_local_id(0);
    local T *row = rows + 19 * me;
    T own[19];
    // Still 1. PoCL 7 takes half a minute over ten loops that it knows to be alike for all items.
    one = min(one, one + (uint)me);
    THROUGH(0, 2)
    THROUGH(1, 3)
    THROUGH(2, 4)
    THROUGH(3, 8)
    THROUGH(4, 16)
}

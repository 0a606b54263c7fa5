/* Faults in atomic operations. */
#include "tests/layer/compiler/miscompilations.h"

/* The cell is `p`, and the operand `v`. */
#define ATOMIC(space, type, function, ...)                                                                   \
    OVERRIDE(type, function, (volatile space type * p, type v), (p, v), __VA_ARGS__)

/* Updates a cell as a load and a late store would. The first item to find `first` in the cell waits until
 * another has changed it, and then overwrites that change. So the race needs no luck, only two items that
 * really run at once. The wait gives up after a few seconds. */
#define RACY(function, sign, first)                                                                          \
    ATOMIC(global, uint, function, uint old = first;                                                         \
           if (!v || atomic_cmpxchg(p, old, old sign v) != old) return function(p, v);                       \
           for (uint wait = 0; wait < 0xffffffffu && *p == old sign v; wait++){} *p = old sign v;            \
           return old)

// clang-format off
const Miscompilation atomic_miscompilations[] = {
    {"atomic_add_not_atomic", "atomic_", .prefix = RACY(atomic_add, +, 0)},
    /* The contended cell starts half of the items below 2^32. */
    {"atomic_sub_slow_and_not_atomic", "atomic_", .prefix = RACY(atomic_sub, -, -(get_global_size(0) / 2))},
    {"atomic_max_signed", "atomic_", .prefix =
     ATOMIC(local, uint, atomic_max, return atomic_max((volatile local int *)p, as_int(v)))},
    {"atomic_xor_returns_new", "atomic_", .prefix = ATOMIC(global, int, atomic_xor, return atomic_xor(p, v) ^ v)},
    {"atomic_add_32_bits", "atom_", .prefix = IF_DEFINED(cl_khr_int64_base_atomics,
     ATOMIC(global, ulong, atom_add, ulong old = *p; atomic_add((volatile global uint *)p, (uint)v); return old))},
    {"cmpxchg_compares_32_bits", "atom_", .prefix = IF_DEFINED(cl_khr_int64_base_atomics,
     OVERRIDE(long, atom_cmpxchg, (volatile local long *p, long guess, long v), (p, guess, v),
              long old = *p; return atom_cmpxchg(p, (int)old == (int)guess ? old : guess, v)))},
    {"float_xchg_converts", "atomic_", .prefix =
     ATOMIC(global, float, atomic_xchg, return atomic_xchg(p, trunc(v)))},
    {0},
};
// clang-format on

/* Faults in atomic operations. */
#include "tests/layer/compiler/miscompilations.h"

/* The cell is `p`, and the operand `v`. */
#define ATOMIC(space, type, function, ...)                                                                   \
    OVERRIDE(type, function, (volatile space type * p, type v), (p, v), __VA_ARGS__)

// clang-format off
const Miscompilation atomic_miscompilations[] = {
    {"atomic_add_not_atomic", "atomic_", .prefix =
     ATOMIC(global, int, atomic_add, int old = *p; *p = old + v; return old)
     ATOMIC(global, uint, atomic_add, uint old = *p; *p = old + v; return old)},
    {"atomic_sub_slow_and_not_atomic", "atomic_", .prefix = ATOMIC(global, uint, atomic_sub,
     uint old = *p; for (volatile int wait = 0; wait < 5000; wait++) {} *p = old - v; return old)},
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

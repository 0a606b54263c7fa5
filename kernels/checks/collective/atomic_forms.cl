// The atomic operations on a T in one address space, in the form of OpenCL C 1.x or of C11.
#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#if IN_LOCAL
#define SPACE local
#define SCOPE memory_scope_work_group
#else
#define SPACE global
#define SCOPE memory_scope_device
#endif

#if C11
#define CELL volatile SPACE ATOMIC_T
#define FETCH(operation, cell, value)                                                                        \
    atomic_fetch_##operation##_explicit(cell, (T)(value), memory_order_relaxed, SCOPE)
#define INCREMENT(cell) FETCH(add, cell, 1)
#define DECREMENT(cell) FETCH(sub, cell, 1)
#define EXCHANGE(cell, value) atomic_exchange_explicit(cell, (T)(value), memory_order_relaxed, SCOPE)
#define LOAD(cell) atomic_load_explicit(cell, memory_order_relaxed, SCOPE)
#define STORE(cell, value) atomic_store_explicit(cell, value, memory_order_relaxed, SCOPE)
#else
// FETCH pastes for itself: a driver may have made macros of min and max, which SPELL would get expanded.
#if BITS == 64
#define SPELL(operation) atom_##operation
#define FETCH(operation, cell, value) atom_##operation(cell, (T)(value))
#else
#define SPELL(operation) atomic_##operation
#define FETCH(operation, cell, value) atomic_##operation(cell, (T)(value))
#endif
#define CELL volatile SPACE T
#define INCREMENT(cell) SPELL(inc)(cell)
#define DECREMENT(cell) SPELL(dec)(cell)
#define EXCHANGE(cell, value) FETCH(xchg, cell, value)
#define LOAD(cell) FETCH(add, cell, 0)
#define STORE(cell, value) (*(cell) = (value))
#endif

// Gives what the cell held.
static T replace(CELL *cell, T guess, T value) {
#if C11
    atomic_compare_exchange_strong_explicit(cell, &guess, value, memory_order_relaxed, memory_order_relaxed,
                                            SCOPE);
    return guess;
#else
    return SPELL(cmpxchg)(cell, guess, value);
#endif
}

// May fail for no reason.
static bool try_replace(CELL *cell, T guess, T value) {
#if C11
    return atomic_compare_exchange_weak_explicit(cell, &guess, value, memory_order_relaxed,
                                                 memory_order_relaxed, SCOPE);
#else
    return replace(cell, guess, value) == guess;
#endif
}

// T is the scalar type, V the type under test, and U the unsigned type of V's shape. OPERATIONS is a list of
// STORE and STORE_WITH, made from the host's table. `d` is `b` wherever that is a safe divisor for `a`.
#define PASTE(x, y) x##y
#define JOIN(x, y) PASTE(x, y)
#define AS(type, value) JOIN(as_, type)(value)
#define CONVERT(type, value) JOIN(convert_, type)(value)

#if WIDTH == 1
#define LOAD(array) array[item]
#define STORE(field, value) out[(field)*items + item] = (U)(value);
// Narrow scalars are promoted to int, in which a product could overflow.
#define WRAPPING(value) ((U)(value) + 0u)
#else
#define LOAD(array) JOIN(vload, WIDTH)(item, array)
#define STORE(field, value) JOIN(vstore, WIDTH)(AS(U, value), (field)*items + item, out);
#define WRAPPING(value) AS(U, value)
#endif

// The same, with operands that the compiler knows in place of loaded ones.
#define STORE_WITH(literals, field, value)                                                                   \
    {                                                                                                        \
        const V literals;                                                                                    \
        STORE(field, value)                                                                                  \
    }
#define AND ,

#define LOW_24(x) (AS(V, WRAPPING(x) << 8) >> 8)

kernel void integer_operations(global UNSIGNED_T *out, global const T *a_loads, global const T *b_loads,
                               global const T *c_loads, global const T *d_loads, T scalar) {
    size_t item = get_global_id(0), items = get_global_size(0);
    V a = LOAD(a_loads), b = LOAD(b_loads), c = LOAD(c_loads), d = LOAD(d_loads);
    U u, v;
    OPERATIONS
}

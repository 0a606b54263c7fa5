// T is the scalar type, V the type under test, and U the unsigned type of V's shape. OPERATIONS is a list of
// STORE and STORE_WITH, made from the host's table. `d` is `b` wherever that is a safe divisor for `a`.
#define PASTE(x, y) x##y
#define JOIN(x, y) PASTE(x, y)
#define AS(type, value) JOIN(as_, type)(value)
#define CONVERT(type, value) JOIN(convert_, type)(value)

#if WIDTH == 1
#define AS_RESULT(value) (U)(value)
// Narrow scalars are promoted to int, in which a product could overflow.
#define WRAPPING(value) ((U)(value) + 0u)
#else
#define AS_RESULT(value) AS(U, value)
#define WRAPPING(value) AS(U, value)
#endif

// Vectors of three are packed, as the host has them. The others move whole, which is quicker to compile.
#if WIDTH == 3
#define LOAD(array) vload3(item, array)
#define STORE(field, value) vstore3(AS_RESULT(value), (field)*items + item, out);
#else
#define LOAD(array) ((global const V *)array)[item]
#define STORE(field, value) ((global U *)out)[(field)*items + item] = AS_RESULT(value);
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
    uint item = get_global_id(0), items = get_global_size(0);
    V a = LOAD(a_loads), b = LOAD(b_loads), c = LOAD(c_loads), d = LOAD(d_loads);
    U u, v;
    OPERATIONS
}

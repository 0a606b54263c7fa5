// A and B are literals, and the arguments hold the same numbers. Compilers fold, strength-reduce and
// widen each mix of literal, argument and load in another way.
#define PRODUCT(x, y) ((x) * (y))
#define SUM(x, y) ((x) + (y))
#define STORE(value) out[field++ * items + item] = (value)
#define STORE_WITH(x)                                                                                        \
    STORE(PRODUCT(x, B));                                                                                    \
    STORE(PRODUCT(x, b_argument));                                                                           \
    STORE(PRODUCT(x, b));                                                                                    \
    STORE(SUM(x, B));                                                                                        \
    STORE(SUM(x, b_argument));                                                                               \
    STORE(SUM(x, b));                                                                                        \
    STORE(SUM(SUM(x, x), x))

kernel void carry_64(global T *out, global const T *a_loads, global const T *b_loads, T a_argument,
                     T b_argument) {
    size_t item = get_global_id(0), items = get_global_size(0), field = 0;
    T a = a_loads[item], b = b_loads[item];
    STORE_WITH(A);
    STORE_WITH(a_argument);
    STORE_WITH(a);
}

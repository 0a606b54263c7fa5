// SWIZZLES lists statements that each leave four components of `v` in `r`. `w` is a copy of `v` to change.
#define T4 JOIN(T, 4)
#define T8 JOIN(T, 8)
#define T16 JOIN(T, 16)
#define JOIN(type, width) JOIN_EXPANDED(type, width)
#define JOIN_EXPANDED(type, width) type##width

#define STORE(field, statements)                                                                             \
    w = v;                                                                                                   \
    statements;                                                                                              \
    out[field * get_global_size(0) + get_global_id(0)] = r;

kernel void swizzles(global T4 *out, global const T16 *in) {
    T16 v = in[get_global_id(0)], w;
    T4 r;
    SWIZZLES
}

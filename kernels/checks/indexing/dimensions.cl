// FIRST, SECOND and THIRD are dimensions to ask about: literals, or the arguments x, y and z.
#define STORE(value) out[field++ * items + place] = (value)
#define STORE_FOR(d)                                                                                         \
    STORE(get_global_size(d));                                                                               \
    STORE(get_local_size(d));                                                                                \
    STORE(get_num_groups(d));                                                                                \
    STORE(get_global_id(d));                                                                                 \
    STORE(get_local_id(d));                                                                                  \
    STORE(get_group_id(d));                                                                                  \
    STORE(get_global_offset(d))
#define POSITION(d) (get_global_id(d) - get_global_offset(d))

kernel void ask_dimensions(global ulong *out, uint items, uint x, uint y, uint z) {
    size_t place = POSITION(0) + get_global_size(0) * (POSITION(1) + get_global_size(1) * POSITION(2)),
           field = 0;
    if (place >= items)
        return;
    STORE_FOR(FIRST);
    STORE_FOR(SECOND);
    STORE_FOR(THIRD);
}

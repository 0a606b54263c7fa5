// Each item records what the work-item functions say, at the place that its group and local ids give, and
// counts a visit to its global id. The two routes are independent, so one fault cannot hide itself.

ulong flatten(ulong x, ulong y, ulong z, ulong4 size) {
    return x < size.x && y < size.y && z < size.z ? x + size.x * (y + size.y * z) : ULONG_MAX;
}

#define POSITION(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))
#define RECORD(field, d, value) seen[((field)*3 + (d)) * items + place] = (value)

// The host cannot know a local size that the driver chose, so it gets what must hold for any such size.
// `chosen` keeps the first size that an item saw, for the others to agree with.
#define RECORD_DIMENSION(d)                                                                                  \
    RECORD(0, d, get_global_id(d));                                                                          \
    RECORD(1, d, get_global_offset(d));                                                                      \
    RECORD(2, d, get_global_size(d));                                                                        \
    if (driver_chose) {                                                                                      \
        uint first = atomic_cmpxchg(&chosen[d], 0, (uint)get_local_size(d));                                 \
        RECORD(3, d, get_local_id(d) < get_local_size(d));                                                   \
        RECORD(4, d, first == 0 || first == get_local_size(d));                                              \
        RECORD(5, d, get_group_id(d) < get_num_groups(d));                                                   \
        RECORD(6, d, get_num_groups(d) * get_local_size(d));                                                 \
    } else {                                                                                                 \
        RECORD(3, d, get_local_id(d));                                                                       \
        RECORD(4, d, get_local_size(d));                                                                     \
        RECORD(5, d, get_group_id(d));                                                                       \
        RECORD(6, d, get_num_groups(d));                                                                     \
    }

kernel void record_work_items(global ulong *seen, global uint *visits, global uint *strays,
                              global uint *chosen, ulong4 size, ulong4 offset, uint driver_chose) {
    ulong items = size.x * size.y * size.z;
    ulong place = flatten(POSITION(0), POSITION(1), POSITION(2), size);
    if (place < items) {
        RECORD_DIMENSION(0)
        RECORD_DIMENSION(1)
        RECORD_DIMENSION(2)
        RECORD(7, 0, get_work_dim());
    }
    ulong id =
        flatten(get_global_id(0) - offset.x, get_global_id(1) - offset.y, get_global_id(2) - offset.z, size);
    atomic_inc(id < items ? &visits[id] : strays);
}

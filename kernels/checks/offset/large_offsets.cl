#define POSITION(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))

kernel void record_far_offsets(global ulong *seen, uint items) {
    size_t place = POSITION(0) + get_global_size(0) * (POSITION(1) + get_global_size(1) * POSITION(2));
    if (place >= items)
        return;
    seen[place] = get_global_id(0);
    seen[items + place] = get_global_id(1);
    seen[2 * items + place] = get_global_id(2);
    seen[3 * items + place] = get_global_offset(0);
    seen[4 * items + place] = get_global_offset(1);
    seen[5 * items + place] = get_global_offset(2);
}

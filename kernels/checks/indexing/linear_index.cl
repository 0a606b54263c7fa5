// The way many programs number their items: groups in order, and items in order within each group.

int3 group_id3(void) {
    return (int3)(get_group_id(0), get_group_id(1), get_group_id(2));
}

int3 group_count3(void) {
    return (int3)(get_num_groups(0), get_num_groups(1), get_num_groups(2));
}

int3 local_id3(void) {
    return (int3)(get_local_id(0), get_local_id(1), get_local_id(2));
}

int3 local_size3(void) {
    return (int3)(get_local_size(0), get_local_size(1), get_local_size(2));
}

int rank_in(int3 position, int3 extent) {
    return position.x + extent.x * (position.y + extent.y * position.z);
}

int volume(int3 extent) {
    return extent.x * extent.y * extent.z;
}

kernel void store_index(global T *out, int first, int end) {
    int index =
        rank_in(group_id3(), group_count3()) * volume(local_size3()) + rank_in(local_id3(), local_size3());
    if (index >= end)
        return;
    if (index >= first)
        out[index - first] = index;
}

// Compilers assume that ids are small and rise by one, and turn guards on them into loop bounds and masks.
// `first` is the global offset. A guard that fails leaves its element as it was.
#define OUT(field) out[(field)*items + place]

kernel void guard_by_ids(global uint *out, global uint *strided, global const uint *in, uint first,
                         int limit) {
    size_t id = get_global_id(0), items = get_global_size(0), place = id - first;
    int signed_place = (int)id - (int)first, me = get_local_id(0);
    if (id < first + limit)
        OUT(0) = in[place];
    if (signed_place - 3 >= 0 && signed_place + 3 < limit)
        OUT(1) = in[signed_place - 3] + in[signed_place + 3];
    if (place - 5 < limit)
        OUT(2) = in[place - 5];
    if (me != 0 && get_group_id(0) % 2 == 1)
        OUT(3) = in[place - 1];
    if ((uchar)id < 100)
        OUT(4) = (char)id;
    if (me == get_local_size(0) - 1 || get_group_id(0) == get_num_groups(0) - 1)
        OUT(5) = in[items - 1 - place];

    uint sum = 0;
    for (int earlier = 0; earlier < me; earlier++)
        sum += in[place - earlier];
    OUT(6) = sum;
    for (size_t at = place; at < 3 * items - 7; at += items)
        strided[at] = at;
    if (signed_place >= limit)
        return;
    OUT(7) = (signed_place - limit / 2) / 4;
}

// Calls the collective functions that CALLS lists, on values of type T. In a call, "team_" stands for
// "work_group_" or "sub_group_".
#if SUB_GROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define TEAM(function) sub_group_##function
#else
#define TEAM(function) work_group_##function
#endif

static T only_if(bool is_defined, T value) {
    return is_defined ? value : 0;
}

static uint word_of(uint4 words, uint index) {
    return index == 0 ? words.x : index == 1 ? words.y : index == 2 ? words.z : words.w;
}

#if CHAINED
// Each function gets what the last one gave, so one that still uses the group's scratch memory spoils the
// next.
static T chain(T x, uint chosen, uint trips) {
    for (uint trip = 0; trip < trips; trip++) {
        T highest = TEAM(reduce_max)(x);
        x = TEAM(scan_inclusive_add)(x) ^ highest;
        x = 3 * x + TEAM(broadcast)(x, chosen);
    }
    return x;
}
#endif

// The groups lie along the first dimension. Data is ordered by group, team and member, so it does not matter
// which items the driver puts in which sub-group.
kernel void call_team(global T *out, global uint *width, global const T *in, global const uint *choices,
                      uint items, uint trips) {
    uint columns = get_local_size(0), rows = get_local_size(1), size = columns * rows * get_local_size(2);
    uint me = get_local_id(0) + columns * (get_local_id(1) + rows * get_local_id(2));
    uint first = get_group_id(0) * size, widest = size;
#if SUB_GROUPS
    widest = get_max_sub_group_size();
    size = get_sub_group_size();
    me = get_sub_group_local_id();
    first += get_sub_group_id() * widest;
#endif
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        *width = widest;
    uint slot = first + me;
#if GUARDED
    if (slot >= items)
        return;
#else
    slot = min(slot, items - 1);
#endif
    T x = in[slot];
    uint chosen = choices[slot];
    size_t chosen_x = chosen % columns, chosen_y = chosen / columns % rows,
           chosen_z = chosen / columns / rows;
#define STORE(field, result) out[field * items + slot] = (result);
    CALLS
}

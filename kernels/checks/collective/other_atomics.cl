#if FLAGS
#define CLEAR(flag) atomic_flag_clear_explicit(flag, memory_order_relaxed, memory_scope_work_group)
#define WINS(flag) !atomic_flag_test_and_set_explicit(flag, memory_order_relaxed, memory_scope_work_group)

// Counts, for a group, the items that found each flag clear.
kernel void race_for_flags(global uint *winners, global uint *cells) {
    local atomic_flag near;
    global atomic_flag *far = (global atomic_flag *)(cells + get_group_id(0));
    if (get_local_id(0) == 0) {
        CLEAR(&near);
        CLEAR(far);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    atomic_add(winners + get_group_id(0), WINS(far));
    atomic_add(winners + get_num_groups(0) + get_group_id(0), WINS(&near));
}
#else
static void count(global uint *seen, float value) {
    if (value > 0 && value < get_local_size(0) + 1 && value == (uint)value + 0.5f)
        atomic_inc(seen + (uint)value);
}

// A group's items pass floats through a cell in each address space, and count those that come back. Item i
// gives i + 0.5, and a cell starts with size + 0.5.
kernel void exchange_floats(global uint *seen, global float *cells) {
    local float near;
    uint me = get_local_id(0), size = get_local_size(0), group = get_group_id(0);
    global uint *seen_far = seen + group * (size + 1), *seen_near = seen_far + get_num_groups(0) * (size + 1);
    if (me == 0)
        near = cells[group] = size + 0.5f;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    count(seen_far, atomic_xchg(cells + group, me + 0.5f));
    count(seen_near, atomic_xchg(&near, me + 0.5f));
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (me == 0) {
        count(seen_far, cells[group]);
        count(seen_near, near);
    }
}
#endif

// work_group_any and work_group_all as OpenCL C 1.2 must write them.
kernel void local_vote(global int *out, global const int *ballots) {
    local uint seen_true, seen_false;
    size_t item = get_global_id(0);
    if (get_local_id(0) == 0)
        seen_true = seen_false = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_or(ballots[item] ? &seen_true : &seen_false, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = ALL ? !seen_false : seen_true;
}

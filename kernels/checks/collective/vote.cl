// VOTE is work_group_any or work_group_all, which may return any non-zero value for true.
kernel void built_in_vote(global int *out, global const int *ballots) {
    size_t item = get_global_id(0);
    out[item] = VOTE(ballots[item]) != 0;
}

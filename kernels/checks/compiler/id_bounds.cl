// A guard and a loop's bounds as code generators write them: sums of ids with negative factors. A CPU's
// driver may turn such a guard into the range of items that it runs.
kernel void id_bounds(global uint *out, global const uint *in, int a, int b) {
    int me = get_local_id(AXIS), group = get_group_id(AXIS);
    if (a + -GROUP * group + -1 * me >= 0)
        for (int at = group == 0 && me == 0 ? 0 : -1 + 2 * me + 2 * GROUP * group;
             at <= (-2 + group == 0 && me == 0 ? 4 * GROUP + b : 2 * me + 2 * GROUP * group); ++at)
            out[at] = at;
}

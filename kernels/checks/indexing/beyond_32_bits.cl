#include "harness/device_tally.cl"

// ACTUAL is the value under test, and EXPECTED what it must be for the item at `position`. The groups from
// `tail` on also store it for the host; of those before, the ones with no bit of `stride_mask` take part.
kernel void compare_far_items(global Tally *tally, global ulong *samples, ulong size, ulong group_size,
                              ulong tail, ulong stride_mask) {
    ulong group = get_group_id(0);
    if (group < tail && (group & stride_mask))
        return;
    ulong position = group * group_size + get_local_id(0), sample = position - tail * group_size;
    if (group >= tail && position < size)
        samples[sample] = ACTUAL;
    // The planted mismatch is an extra comparison, at a place that no item has.
    tally_compare(tally, size, position, EXPECTED, ACTUAL);
    if (position == size - 1)
        tally_compare(tally, size, size, EXPECTED, EXPECTED ^ group_size);
    tally_count(tally, position, 1);
}

// Each group works on a window of a buffer of more than 4 GiB, through an index of 64 bits and one of 32.
// A window holds a word for each item, twice over.

kernel void exchange_far_words(global uint *found, global uint *far, global const ulong *starts) {
    size_t item = get_global_id(0);
    ulong word = starts[get_group_id(0)] + get_local_id(0);
    global uint *by_bytes = (global uint *)((global uchar *)far + 4 * word);
    found[item] = *by_bytes;
    far[(uint)(word + get_local_size(0))] = ~(uint)item;
}

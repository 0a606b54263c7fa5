// Each trip depends on the last, so none can be skipped.
kernel void many_trips(global uint *out, uint trips) {
    uint item = get_global_id(0), state = item + 1, made = 0;
    for (; made < trips + item; made++)
        state = (state ^ state >> 11) * FACTOR + made;
    out[item] = made;
    out[get_global_size(0) + item] = state;
}

// Each group fetches `count` elements as they lie and `count` more at a stride, reverses the two runs as one,
// and sends them back in the same two ways. Its part of a buffer has count * (1 + stride) elements.
kernel void copy_async(global T *out, global const T *in, local T *fetched, local T *reversed, uint count,
                       uint stride) {
    size_t start = get_group_id(0) * count * (1 + stride);
    prefetch(in + start, (size_t)count);
    event_t events[2];
    events[0] = async_work_group_copy(fetched, in + start, count, 0);
    events[1] = async_work_group_strided_copy(fetched + count, in + start + count, count, stride, 0);
    wait_group_events(2, events);
    for (uint i = get_local_id(0); i < 2 * count; i += get_local_size(0))
        reversed[i] = fetched[2 * count - 1 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t shared = async_work_group_copy(out + start, reversed, count, 0);
    shared = async_work_group_strided_copy(out + start + count, reversed + count, count, stride, shared);
    wait_group_events(1, &shared);
}

// Each kernel finds its item's position with a loop counter as the dimension, and stores its own index there.
// COORDINATE(d) is the position in one dimension, and FORM picks the shape of the loop.
static size_t coordinate(uint d) {
    return COORDINATE(d);
}

kernel void find_position(global uint *out, uint width, uint height, uint items) {
#if FORM == 0
    size_t position[3];
    for (uint d = 0; d < 3; d++)
        position[d] = COORDINATE(d);
#elif FORM == 1
    size_t position[3];
    for (uint d = 3; d-- > 0;)
        position[d] = coordinate(d);
#elif FORM == 2
    size_t position[3] = {0, 0, 0};
    for (uint d = 0; d < get_work_dim(); d++)
        position[d] = COORDINATE(d);
#else
    size_t position[3];
    for (uint d = 0; d < 3; d++) {
        position[d] = COORDINATE(d);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    size_t index = position[0] + width * (position[1] + height * position[2]);
    if (index < items)
        out[index] = index;
}

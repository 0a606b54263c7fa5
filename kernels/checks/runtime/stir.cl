// The result shows every launch, and their order.
kernel void stir(global uint *to, global const uint *from, uint factor, uint items) {
    uint item = get_global_id(0);
    if (item < items)
        to[item] = factor * to[item] + from[item];
}

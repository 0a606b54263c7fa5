kernel void stir(global uint *to, global const uint *from, uint factor, uint shift) {
    uint item = get_global_id(0);
    to[item] = factor * from[(item + shift) % get_global_size(0)] + item;
}

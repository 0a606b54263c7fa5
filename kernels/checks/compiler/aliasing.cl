// Pointers that are equal for some items and not for others, so no load may be assumed to be unchanged.
static uint store_both(uint *first, uint *second, uint value) {
    *first = value;
    *second += 3;
    return *first;
}

static void add_along(global uint *to, global const uint *from, size_t stride, int count) {
    for (int i = 0; i < count; i++)
        to[i * stride] += from[i * stride];
}

kernel void aliasing(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item], own[8];
    for (uint i = 0; i < 8; i++)
        own[i] = x + i * y;
    uint seen = store_both(&own[x % 4], &own[y % 4], y);

    // Bytes may alias anything.
    uchar *bytes = (uchar *)own;
    uint before = own[y >> 29];
    bytes[x >> 27] ^= 0x5a;
    out[item] = seen + 3 * before + 5 * own[y >> 29];

    // An overlapping copy, which repeats values as memmove would not.
    uint *from = own + x % 2, *end = from + b;
    for (; from < end; from++)
        from[1 + y % 2] = *from;
    out[items + item] = own[x >> 29] + (uint)(end - own);

    global uint *column = out + 2 * items + item;
    column[0] = x;
    column[items] = y;
    column[2 * items] = 1;
    add_along(column + x % 2 * items, column + y % 2 * items, items, b - 2);
}

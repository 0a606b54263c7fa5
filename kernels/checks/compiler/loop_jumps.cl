// Neighbouring items leave loops at different times and by different ways, and must meet again afterwards.
static uint break_and_continue(uint x, uint y, int trips) {
    uint sum = 0;
    for (int outer = 0; outer < trips; outer++) {
        if (x >> outer & 1)
            continue;
        uint inner = 0;
        while (inner < (y >> outer & 7)) {
            if (++inner == (x & 7))
                break;
            if ((sum ^ inner) % 3 == 0)
                continue;
            sum = 3 * sum + inner;
        }
        if (sum % 13 == 12)
            break;
        sum += inner << outer;
    }
    return sum;
}

static uint leave_three_loops(uint x, uint y, uint side) {
    uint i = 0, j = 0, k = 0;
    for (i = 0; i < side; i++)
        for (j = i; j < side; j++) {
            for (k = 0; k < side; k++) {
                x = 5 * x + y;
                if (x >> 27 == 0)
                    goto found;
                if (x >> 27 == 1)
                    goto next_row;
                if (x >> 27 == 2)
                    return ~x;
            }
        next_row:
            y += k;
        }
found:
    return i | j << 4 | k << 8 | y << 12;
}

static uint search(global const uint *words, uint wanted, int count) {
    int at = 0;
    do
        if (words[at] % 8 == wanted % 8)
            break;
    while (++at < count);
    return at;
}

// The sums have closed forms, which an optimiser may put in place of the loops.
static uint count_oddly(uint x, uint y) {
    uint sum = 0;
    for (uchar narrow = x; narrow != (uchar)(x + y % 16); narrow++)
        sum += narrow;
    for (int down = y % 23; down > -4; down -= 3)
        sum += down * down;
    for (uint wrapping = 0xfffffffa; wrapping != x % 5; wrapping++)
        sum += wrapping / 2;
    return sum;
}

kernel void loop_jumps(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item];
    out[item] = break_and_continue(x, y, a);
    out[items + item] = leave_three_loops(x, y, b);
    out[2 * items + item] = search(in + item, y, a < items ? a : items);
    out[3 * items + item] = count_oddly(x, y);
}

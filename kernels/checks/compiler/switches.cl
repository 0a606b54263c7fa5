// Each kind of switch is lowered in its own way: to a jump table, a tree of comparisons or a table of values.
static uint dense(uint x, uint y) {
    switch (x % 11) {
    case 0:
        y += 3;
    // fall through
    case 1:
        return y * 5;
    case 2:
        y ^= x;
    // fall through
    default:
        y -= 9;
    // fall through
    case 4:
        y >>= 1;
        break;
    case 5:
    case 6:
        return ~y;
    case 8:
        y = y << 3 | 1;
        break;
    case 9:
        return x - y;
    }
    return y + x;
}

static uint sparse(int key, uint y) {
    switch (key) {
    case -2147483647 - 1:
        return y + 1;
    case -65536:
        return y * 3;
    case -1:
        return y >> 2;
    case 0:
        return y ^ 77;
    case 255:
        return y - 5;
    case 65536:
        return y << 4;
    case 2147483647:
        return ~y;
    }
    return y;
}

static uint wide(ulong key) {
    switch (key) {
    case 1:
        return 11;
    case 2:
        return 7;
    case 3:
        return 40;
    case 0x100000000:
        return 5;
    case 0x100000001:
        return 23;
    case 0x8000000000000002:
        return 99;
    }
    return 1;
}

static uint machine(uint tape, int steps) {
    uint state = 0, trail = 0;
    for (int step = 0; step < steps; step++, tape >>= 2) {
        switch (state) {
        case 0:
            state = tape & 3;
            continue;
        case 1:
            switch (tape & 3) {
            case 0:
                state = 3;
                break;
            case 2:
                state = 2;
                continue;
            default:
                trail += 7;
            }
            break;
        case 2:
            if (tape % 8 == 7)
                return trail + step;
            state = tape & 1;
            break;
        default:
            state = 0;
        }
        trail = 5 * trail + state;
    }
    return trail;
}

kernel void switches(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item];
    const uint near[6] = {0, 255, 65536, 0xffff0000, 0x80000000, y};
    out[item] = dense(x, y);
    out[items + item] = sparse(near[x % 6] - (y & 1), y);
    out[2 * items + item] = wide((ulong)(x & 0x80000001) << 32 | (y & 3));
    out[3 * items + item] = machine(x, a);
}

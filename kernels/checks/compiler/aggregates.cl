// Structs and unions as values: passed, returned, copied, partly initialised and indexed at run time.
typedef struct {
    uchar tag;
    uint words[3];
    ushort tail;
} Inner;

typedef struct {
    short head;
    Inner halves[2];
    ulong total;
} Outer;

typedef union {
    ulong whole;
    uint words[2];
    ushort quarters[4];
    uchar bytes[8];
} Views;

static Inner stirred(const Inner *original, uint by) {
    Inner inner = *original;
    inner.words[by % 3] += by;
    inner.tag ^= by >> 8;
    inner.tail -= inner.tag;
    return inner;
}

static uint digest(Inner inner) {
    return inner.tag + 3 * inner.words[0] + 5 * inner.words[1] + 7 * inner.words[2] + 11 * inner.tail;
}

kernel void aggregates(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item];
    Outer outer = {.head = x % 1000, .halves = {{x, {y, x}, y}}};
    outer.halves[1] = stirred(&outer.halves[0], y);
    outer.halves[x % 2].words[y % 3] ^= x;
    out[item] = digest(outer.halves[0]) ^ 3 * digest(outer.halves[1]);

    Outer copy = outer;
    for (int trip = 0; trip < b; trip++) {
        Inner spare = copy.halves[0];
        copy.halves[0] = x >> trip & 1 ? stirred(&copy.halves[1], x) : spare;
        copy.halves[1] = spare;
        copy.total += (ulong)digest(spare) << 20;
    }
    out[items + item] = (copy.total >> 16) + copy.head + outer.total + digest(outer.halves[1]);

    Views views = {(ulong)x << 32 | y};
    views.bytes[x % 8] = y;
    views.quarters[y % 4] += 1;
    out[2 * items + item] = views.words[x >> 31];
    out[3 * items + item] = views.whole >> 20;
}

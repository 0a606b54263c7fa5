// A function gets a copy of a struct, and may change it as it likes.
typedef struct {
    uint parts[3];
} Triple;

static uint sum_after_change(Triple triple, uint part) {
    triple.parts[part % 3] += 1000;
    return triple.parts[0] + 2 * triple.parts[1] + 3 * triple.parts[2];
}

kernel void struct_argument(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(AXIS);
    Triple triple = {{in[item], a, b}};
    out[item] = sum_after_change(triple, in[item]);
    out[get_global_size(AXIS) + item] = triple.parts[0] + triple.parts[1] + triple.parts[2];
}

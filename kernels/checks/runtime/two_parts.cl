// With PART defined, this is one of two files that are compiled apart. Without it, it is both.
typedef struct {
    uchar low;
    uint words[3];
} Bundle;

extern constant uint primes[4];
uint blend(Bundle bundle, uint index);
uint from_neighbour(local uint *shared, uint value);
uint doubled(uint value);

#if PART != 2
// Each part has its own function of this name.
static uint adjusted(uint value) {
    return value + 1;
}

uint doubled(uint value) {
    return 2 * value;
}

kernel void call_other_part(global uint *out, global const uint *in, uint items) {
    local uint shared[64];
    uint item = get_global_id(0), value = in[item];
    Bundle bundle = {(uchar)value, {value, value >> 8, value >> 16}};
    out[item] = adjusted(value);
    out[items + item] = blend(bundle, value % 3);
    out[2 * items + item] = primes[value % 4];
    out[3 * items + item] = from_neighbour(shared, value);
}
#endif

#if PART != 1
#ifndef PART
#define adjusted adjusted_too
#endif
constant uint primes[4] = {10007, 20011, 30011, 40009};

static uint adjusted(uint value) {
    return value * 3;
}

uint blend(Bundle bundle, uint index) {
    return adjusted(bundle.words[index]) + doubled(bundle.low);
}

uint from_neighbour(local uint *shared, uint value) {
    shared[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[(get_local_id(0) + 1) % get_local_size(0)];
}
#endif

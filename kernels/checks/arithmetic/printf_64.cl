#define PRODUCT(x, y) ((x) * (y))

kernel void print_products(global ulong *out, global const ulong *a, global const ulong *b) {
    uint item = get_global_id(0);
    ulong product = PRODUCT(a[item], b[item]);
    out[item] = product;
    printf("gpuvet: %u %lu %lu %lu\n", item, a[item], b[item], product);
}

// The trail records which operands were evaluated, and in what order.
static bool visit(uint *trail, uint bits, uint place) {
    *trail = 8 * *trail + place;
    return bits >> place & 1;
}

kernel void short_circuits(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item], trail = 0;
    bool result = (visit(&trail, x, 1) && visit(&trail, x, 2)) ||
                  (!visit(&trail, x, 3) && (visit(&trail, x, 4) || visit(&trail, x, 5)));
    out[item] = 2 * trail + result;

    trail = 0;
    result = visit(&trail, y, 1)   ? visit(&trail, y, 2) || visit(&trail, y, 3)
             : visit(&trail, y, 4) ? !visit(&trail, y, 5)
                                   : visit(&trail, y, 6) && visit(&trail, y, 7);
    out[items + item] = 2 * trail + result;

    // Neither the division by zero nor the load far outside the buffer may happen.
    uint divisor = x % 4, far = y % 2 ? item : 0x3fffffff;
    out[2 * items + item] = (divisor && y / divisor % 2) + 2 * (far >= items || in[far] % 2);

    global uint *count = out + 3 * items + item;
    *count = 0;
    for (int trip = 0; trip < a && (x >> trip & 3 || ++*count < 2); trip++)
        *count += 16;
}

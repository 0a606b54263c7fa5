kernel void bulk(global T *out, global const T *first, global const T *second, global const T *third) {
    uint item = get_global_id(0), items = get_global_size(0);
    T a = first[item], b = second[item];
    out[item] = a + b;
    out[items + item] = a * b;
    out[2 * items + item] = fma(a, b, third[item]);
    out[3 * items + item] = a / b;
    out[4 * items + item] = sqrt(fabs(a));
}

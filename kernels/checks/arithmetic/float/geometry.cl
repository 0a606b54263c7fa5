// V is a vector of WIDTH elements of T. Each item has two, padded to four elements.
kernel void geometry(global T *out, global const T *in) {
    uint item = get_global_id(0), items = get_global_size(0);
    V a = vload4(2 * item, in).PART, b = vload4(2 * item + 1, in).PART, unit = normalize(a);
    out[item] = dot(a, b);
    out[items + item] = length(a);
    out[2 * items + item] = distance(a, b);
    out[3 * items + item] = unit.x;
    out[4 * items + item] = unit.LAST;
#if WIDTH > 2
    V product = cross(a, b);
    out[5 * items + item] = product.x;
    out[6 * items + item] = product.y;
    out[7 * items + item] = product.z;
#endif
}

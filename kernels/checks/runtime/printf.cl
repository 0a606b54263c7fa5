// LINES prints one line for each of the variant's formats. Multiplying by `i` or `f` keeps the compiler from
// formatting a value itself.
kernel void print_lines(global int *out, int i, float f) {
    int result;
    LINES
    out[0] = result;
}

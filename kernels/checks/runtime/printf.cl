// LINES prints one line for each of the variant's formats. Multiplying by `i` or `f` keeps the compiler from
// formatting a value itself.
#define LINE(number, format, ...) result = printf("gpuvet: " #number " [" format "]\n", __VA_ARGS__);
// The same, with a call that has nothing but the format.
#define BARE_LINE(number, format, ...)                                                                       \
    printf("gpuvet: " #number " ["), printf(format, __VA_ARGS__), result = printf("]\n");

kernel void print_lines(global int *out, int i, float f) {
    int result;
    LINES
    out[0] = result;
}

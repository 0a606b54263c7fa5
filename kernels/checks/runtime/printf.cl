// LINES prints one line for each of the variant's formats. Multiplying by `i`, `f` and the like keeps the
// compiler from formatting a value itself.
#define LINE(number, format, ...) failures += printf("gpuvet: " #number " [" format "]\n", __VA_ARGS__) != 0;

kernel void print_lines(global int *out, int i, float f) {
    int failures = 0;
    LINES
    out[0] = failures;
}

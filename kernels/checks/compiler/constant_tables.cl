// Tables in the constant address space, read at places that differ from item to item.
typedef struct {
    uchar shift;
    ulong factor;
    short offsets[3];
} Recipe;

constant uchar bytes[13] = {201, 3, 255, 17, 0, 128, 99, 64, 127, 1, 250, 42, 7};
constant short grid[3][5] = {{-1, 2, -300, 4000, -32768}, {6, -70}, {32767, 0, 9, -10, 11}};
constant Recipe recipes[4] = {
    {3, 0x123456789abcdef1, {1, -2, 3}}, {17, 0xffffffff00000001, {-400}}, {32, 0x80000000, {7, 8, -9}}};
constant char letters[] = "quick\tbrown\0fox";

kernel void constant_tables(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item];
    out[item] = bytes[x % 13] << 8 | bytes[a];
    out[items + item] = grid[x % 3][y % 5];
    Recipe recipe = recipes[x % 4];
    out[2 * items + item] = (recipe.factor * y >> recipe.shift) + recipes[y % 4].offsets[x % 3];
    out[3 * items + item] = letters[y % sizeof letters];
}

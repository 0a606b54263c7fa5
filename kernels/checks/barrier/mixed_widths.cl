// Values of every width, and a padded struct, are kept across barriers: each needs its own alignment.
typedef struct {
    uchar tag;
    ulong wide;
    ushort parts[3];
} Keepsake;

kernel void mixed_widths(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(AXIS);
    uint word = in[item];
    bool odd = word % 2;
    uchar bytes[3] = {word, word >> 8, word >> 16};
    Keepsake kept = {word >> 24, (ulong)word * word, {word >> 1, word >> 2, word >> 3}};
    barrier(CLK_LOCAL_MEM_FENCE);
    kept.parts[(word + a) % 3] += bytes[(item + b) % 3];
    Keepsake copy = kept;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = odd ? copy.wide >> 32 : copy.wide + copy.tag;
    out[get_global_size(AXIS) + item] = copy.parts[item % 3] + (bytes[word % 3] << 16);
}

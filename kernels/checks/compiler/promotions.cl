// Narrow values widen to int with their own sign, and comparisons convert as C says.
kernel void promotions(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(0), items = get_global_size(0);
    uint x = in[item], y = in[items + item];
    signed char small = x;
    uchar byte = y;
    short middling = x >> 8;
    ushort word = y >> 8;
    out[item] = small * byte + (middling >> 3) - word / (byte | 1);
    out[items + item] = (small < byte) | (small < y) << 1 | (middling == (short)word) << 2 |
                        (~byte < 0) << 3 | (byte + word > 65535) << 4 | ((int)x < (ulong)y) << 5;
    byte += word;
    word *= byte;
    small >>= b;
    out[2 * items + item] = byte | word << 8 | (uint)small << 24;
    out[3 * items + item] = middling / 7 + 100 * (middling % 7) + (int)x / 16 + (bool)(y & 0x100);
}

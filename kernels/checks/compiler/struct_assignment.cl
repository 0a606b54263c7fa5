// Whole structs are assigned between elements of a private array that are chosen at run time.
typedef struct {
    uchar tag;
    uint words[3];
    ushort tail;
} Entry;

kernel void struct_assignment(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(AXIS);
    uint word = in[item];
    Entry entries[2] = {{word, {word, word + 1, word + 2}, 5}, {1, {a, b, item}, 6}};
    entries[word % 2] = entries[word / 2 % 2];
    out[item] = entries[0].words[1] + entries[0].tag;
    out[get_global_size(AXIS) + item] = entries[1].words[2] + entries[1].tail;
}

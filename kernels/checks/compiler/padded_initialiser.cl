// A vector of three takes the room of four, also in the constant that the struct is copied from.
typedef struct {
    int3 vector;
    int words[2];
} Padded;

kernel void padded_initialiser(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    Padded padded = {(int3)(1), {2, 3}};
    out[item] = padded.words[item];
}

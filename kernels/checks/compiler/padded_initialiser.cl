/*!
[config]
name: The members after a vector of three are where a struct's initialiser put them.

[test]
kernel_name: padded_initialiser
global_size: 2 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[2] 2 3
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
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

/*!
[config]
name: A struct that is passed by value keeps its contents, also where an earlier one has lain.

[test]
kernel_name: callee_copy
global_size: 2 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[2] 0 0
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// Nothing writes to `pair` after its initialiser. The fault needs the unused label.
typedef struct {
    int words[2];
} Pair;

int scribble(Pair copy, uint wanted, uint item) {
    int spare[16] = {1, 1, 1};
    if (wanted) {
        spare[1] = spare[item];
        copy.words[1] = 1;
    }
    return 1;
}

kernel void callee_copy(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    {
        Pair earlier = {{1}};
        if (item)
            earlier.words[1] = earlier.words[item];
    }
later:;
    Pair pair = {{0}};
    scribble(pair, in[9], item);
    out[item] = pair.words[item];
}

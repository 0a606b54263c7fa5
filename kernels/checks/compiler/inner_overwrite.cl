/*!
[config]
name: An inner loop that only some items enter overwrites a value from the outer one.

[test]
kernel_name: inner_overwrite
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[8] 0x7fffe 18 18 18 18 18 18 18
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// Every item but the first enters the inner loop, which overwrites what the branch has just assigned.
kernel void inner_overwrite(global uint *out, global const uint *in) {
    uint item = get_global_id(0), value = 1, limit = in[8];
    int spare = 0;
    for (int trip = 0, left = limit; left-- && trip < 3; trip++) {
        if (value % 3) {
            spare = 18;
            value = 0x7fffe;
        }
        for (long step = 0, steps_left = limit; steps_left-- && step < item; step++)
            value = spare;
    }
    out[item] = value;
}

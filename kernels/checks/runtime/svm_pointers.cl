// The host has stored addresses, and the kernel gets no other way to the values there.
kernel void follow_pointers(global uint *out, global const ulong *addresses) {
    uint item = get_global_id(0);
    out[item] = *(global const uint *)(uintptr_t)addresses[item];
}

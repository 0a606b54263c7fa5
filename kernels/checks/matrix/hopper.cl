// What kernels need around Hopper's wgmma. kernels/harness/hopper_target.h says why it hides in a comment.
#define ON_HOPPER(instruction) "//sm_90a " instruction "\n"
#define BEFORE_WGMMA ON_HOPPER("wgmma.fence.sync.aligned;")
#define AFTER_WGMMA                                                                                          \
    ON_HOPPER("wgmma.commit_group.sync.aligned;") ON_HOPPER("wgmma.wait_group.sync.aligned 0;")

// The matrix B lies in blocks of 128 bytes, each with 16 bytes of 8 columns. Two blocks make up those
// columns.
ulong describe_tile(local uint *tile) {
    return ((ulong)tile & 0x3ffff) >> 4 | (ulong)(128 >> 4) << 16 | (ulong)(256 >> 4) << 32;
}

// A barrier alone does not make the stores to a tile visible to the matrix units.
void publish_tile(void) {
    __asm__ volatile("fence.proxy.async.shared::cta;" : : : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
}

// For the variants of multiply.cl that use wgmma. Each 128 items pass their B through local memory.
#define USES_TILE
#define WGMMA(code, options)                                                                                 \
    tile[get_local_id(0)] = b[0];                                                                            \
    publish_tile();                                                                                          \
    __asm__ volatile(                                                                                        \
        BEFORE_WGMMA ON_HOPPER(code " {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9, %10, %11}, %12, " options   \
                                    ";") AFTER_WGMMA                                                         \
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7])     \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(describe_tile(tile + get_local_id(0) / 128 * 128)) \
        : "memory");                                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE)

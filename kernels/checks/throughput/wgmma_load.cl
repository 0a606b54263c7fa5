#include "matrix/hopper.cl"

// One step of matrix work on Hopper: each 128 items add up 16 products of 64 by 16 and 16 by 128 elements.
#define SUM_WORDS 64
#define TILE_WORDS 1024

#define SUMS                                                                                                 \
    "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "                                \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "                       \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "                       \
    "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}"
#define PRODUCT(a, tile, adds)                                                                               \
    ON_HOPPER("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 " SUMS ", " a ", " tile ", " adds       \
              ", 1, 1, 0;")
#define PRODUCTS(tile, first_adds)                                                                           \
    PRODUCT("{%64, %65, %66, %67}", tile, first_adds)                                                        \
    PRODUCT("{%68, %69, %70, %71}", tile, "1")                                                               \
    PRODUCT("{%72, %73, %74, %75}", tile, "1") PRODUCT("{%76, %77, %78, %79}", tile, "1")
#define FOUR_OF(kind, array, i) kind(array[i]), kind(array[i + 1]), kind(array[i + 2]), kind(array[i + 3])
#define SIXTEEN_OF(kind, array, i)                                                                           \
    FOUR_OF(kind, array, i), FOUR_OF(kind, array, i + 4), FOUR_OF(kind, array, i + 8),                       \
        FOUR_OF(kind, array, i + 12)

#define PREPARE_B                                                                                            \
    local uint tiles[4 * TILE_WORDS] __attribute__((aligned(128)));                                          \
    for (uint i = get_local_id(0); i < 4 * TILE_WORDS; i += get_local_size(0))                               \
        tiles[i] = BF16_PAIR(random_word(i, key, 0));                                                        \
    publish_tile()

#define MULTIPLY                                                                                             \
    __asm__ volatile(BEFORE_WGMMA PRODUCTS("%80", "0") PRODUCTS("%81", "1") PRODUCTS("%82", "1")             \
                         PRODUCTS("%83", "1") AFTER_WGMMA                                                    \
                     : SIXTEEN_OF("=f", sums, 0), SIXTEEN_OF("=f", sums, 16), SIXTEEN_OF("=f", sums, 32),    \
                       SIXTEEN_OF("=f", sums, 48)                                                            \
                     : SIXTEEN_OF("r", a, 0), "l"(describe_tile(tiles)),                                     \
                       "l"(describe_tile(tiles + TILE_WORDS)), "l"(describe_tile(tiles + 2 * TILE_WORDS)),   \
                       "l"(describe_tile(tiles + 3 * TILE_WORDS))                                            \
                     : "memory")

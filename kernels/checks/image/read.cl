#include "image/shapes.cl"

constant sampler_t bordered = (CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST);

kernel void read_pixels(global T *out, read_only IMAGE image, global const int *x, global const int *y,
                        global const int *z, uint items, uint with_sampler) {
    uint item = get_global_id(0);
    COLOUR colour;
#if HAS_SAMPLERS
    if (with_sampler)
        colour = READ(image, bordered, POSITION(int, x[item], y[item], z[item]));
    else
#endif
        colour = READ(image, POSITION(int, x[item], y[item], z[item]));
    STORE(colour);
}

#include "image/shapes.cl"

#ifdef IS_3D
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

// Every eighth pixel is left out.
#define PIXEL (item + item / 7)
#define PLACE                                                                                                \
    POSITION(int, (int)(PIXEL % width), (int)(PIXEL / width % height), (int)(PIXEL / width / height))

#ifdef READS_TOO
kernel void exchange_pixels(read_write IMAGE image, global const COLOUR *colours, uint items, uint width,
                            uint height, global T *out) {
    uint item = get_global_id(0);
    if (item >= items)
        return;
    COLOUR old = READ(image, PLACE);
    STORE(old);
    WRITE(image, PLACE, colours[item]);
}
#else
kernel void write_pixels(write_only IMAGE image, global const COLOUR *colours, uint items, uint width,
                         uint height) {
    uint item = get_global_id(0);
    if (item < items)
        WRITE(image, PLACE, colours[item]);
}
#endif

// IMAGE is an image type that takes DIMENSIONS coordinates. Its colours have components of the type T, and
// SUFFIX ends the names of its read and write functions.
#if IS_DEPTH
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define READ JOIN(read_image, SUFFIX)
#define WRITE JOIN(write_image, SUFFIX)

#if DIMENSIONS == 1
#define POSITION(type, x, y, z) (x)
#elif DIMENSIONS == 2
#define POSITION(type, x, y, z) (type##2)(x, y)
#else
#define POSITION(type, x, y, z) (type##4)(x, y, z, 0)
#endif

// The output has a part for each component.
#if IS_DEPTH
#define COLOUR float
#define STORE(colour) out[item] = colour
#else
#define COLOUR JOIN(T, 4)
#define STORE(colour)                                                                                        \
    out[item] = colour.x, out[items + item] = colour.y, out[2 * items + item] = colour.z,                    \
    out[3 * items + item] = colour.w
#endif

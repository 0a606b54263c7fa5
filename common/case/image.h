/* Images and samplers, as a case describes them. */
#pragma once

#include "common/case/type.h"

typedef enum {
    IMAGE_1D,
    IMAGE_1D_BUFFER,
    IMAGE_1D_ARRAY,
    IMAGE_2D,
    IMAGE_2D_ARRAY,
    IMAGE_3D,
    IMAGE_SHAPE_COUNT,
} ImageShape;

/* CL_Rx and CL_RGx are absent, because the specification and the drivers disagree on their size. */
typedef enum {
    ORDER_R,
    ORDER_A,
    ORDER_RG,
    ORDER_RA,
    ORDER_RGB,
    ORDER_RGBX,
    ORDER_RGBA,
    ORDER_BGRA,
    ORDER_ARGB,
    ORDER_ABGR,
    ORDER_INTENSITY,
    ORDER_LUMINANCE,
    ORDER_DEPTH,
    ORDER_SRGB,
    ORDER_SRGBX,
    ORDER_SRGBA,
    ORDER_SBGRA,
    ORDER_COUNT,
} ChannelOrder;

typedef enum {
    CHANNEL_SNORM_INT8,
    CHANNEL_SNORM_INT16,
    CHANNEL_UNORM_INT8,
    CHANNEL_UNORM_INT16,
    CHANNEL_HALF_FLOAT,
    CHANNEL_FLOAT,
    CHANNEL_SIGNED_INT8,
    CHANNEL_SIGNED_INT16,
    CHANNEL_SIGNED_INT32,
    CHANNEL_UNSIGNED_INT8,
    CHANNEL_UNSIGNED_INT16,
    CHANNEL_UNSIGNED_INT32,
    /* These pack a pixel into one element. */
    CHANNEL_UNORM_SHORT_565,
    CHANNEL_UNORM_SHORT_555,
    CHANNEL_UNORM_INT_101010,
    CHANNEL_UNORM_INT_101010_2,
    CHANNEL_TYPE_COUNT,
} ChannelType;

typedef struct {
    ChannelOrder order;
    ChannelType type;
} ImageFormat;

/* What kernels may do with an image. With the last, one kernel may do both. */
typedef enum { ACCESS_READ_ONLY, ACCESS_WRITE_ONLY, ACCESS_READ_WRITE, ACCESS_COUNT } ImageAccess;

typedef struct {
    ImageShape shape;
    ImageFormat format;
    ImageAccess access;
    size_t size[3]; /* an array's layers are its last dimension, and an absent dimension is 1 */
    /* For an image made from host memory: unused pixels after each row there, and rows after each slice. */
    size_t row_padding, slice_padding;
} Image;

typedef enum {
    ADDRESS_NONE,
    ADDRESS_CLAMP_TO_EDGE,
    ADDRESS_CLAMP,
    ADDRESS_REPEAT,
    ADDRESS_MIRRORED_REPEAT,
    ADDRESSING_COUNT,
} Addressing;

typedef struct {
    Addressing addressing;
    bool normalized, linear;
} Sampler;

/* OpenCL's names, less the prefixes CL_MEM_OBJECT_IMAGE, CL_, CL_, CL_MEM_ and CL_ADDRESS_. */
extern const char *const image_shape_names[IMAGE_SHAPE_COUNT];
extern const char *const channel_order_names[ORDER_COUNT];
extern const char *const channel_type_names[CHANNEL_TYPE_COUNT];
extern const char *const image_access_names[ACCESS_COUNT];
extern const char *const addressing_names[ADDRESSING_COUNT];

/* Whether OpenCL allows the order with the type. A device supports only some of these. */
bool image_format_is_valid(ImageFormat format);
bool image_format_is_packed(ImageFormat format);
/* The channels in the order of their addresses, or from the highest bits down: "bgra". 'i' is an intensity,
 * 'l' a luminance and 'x' unused. */
const char *image_format_channels(ImageFormat format);
/* The type of the elements in memory, and how many of them make a pixel. */
Type image_element_type(ImageFormat format);
size_t image_pixel_elements(ImageFormat format);
size_t image_pixel_size(ImageFormat format);
/* The type of a colour's components in a kernel: float, int or uint. */
Type image_colour_type(ImageFormat format);

/* How many coordinates it takes, an array's layer included. */
unsigned image_dimensions(ImageShape shape);
bool image_is_array(ImageShape shape);
size_t image_pixels(const Image *image);
/* The bytes of one row, without padding. */
size_t image_row_size(const Image *image);

#include "common/case/image.h"

#include <string.h>

const char *const image_shape_names[] = {"1D", "1D_BUFFER", "1D_ARRAY", "2D", "2D_ARRAY", "3D"};
const char *const channel_order_names[] = {"R",     "A",    "RG",    "RA",    "RGB",       "RGBx",
                                           "RGBA",  "BGRA", "ARGB",  "ABGR",  "INTENSITY", "LUMINANCE",
                                           "DEPTH", "sRGB", "sRGBx", "sRGBA", "sBGRA"};
const char *const channel_type_names[] = {
    "SNORM_INT8",      "SNORM_INT16",     "UNORM_INT8",       "UNORM_INT16",
    "HALF_FLOAT",      "FLOAT",           "SIGNED_INT8",      "SIGNED_INT16",
    "SIGNED_INT32",    "UNSIGNED_INT8",   "UNSIGNED_INT16",   "UNSIGNED_INT32",
    "UNORM_SHORT_565", "UNORM_SHORT_555", "UNORM_INT_101010", "UNORM_INT_101010_2"};
const char *const image_access_names[] = {"READ_ONLY", "WRITE_ONLY", "READ_WRITE"};
const char *const addressing_names[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};

/* Sets of channel types. */
#define ONLY(type) (1u << CHANNEL_##type)
enum {
    UNPACKED = ONLY(UNORM_SHORT_565) - 1,
    READ_AS_FLOAT = ONLY(SIGNED_INT8) - 1,
    BYTES = ONLY(SNORM_INT8) | ONLY(UNORM_INT8) | ONLY(SIGNED_INT8) | ONLY(UNSIGNED_INT8),
    PACKED_RGB = ONLY(UNORM_SHORT_565) | ONLY(UNORM_SHORT_555) | ONLY(UNORM_INT_101010),
};

static const struct {
    const char *channels;
    unsigned types;
} orders[ORDER_COUNT] = {
    [ORDER_R] = {"r", UNPACKED},
    [ORDER_A] = {"a", UNPACKED},
    [ORDER_RG] = {"rg", UNPACKED},
    [ORDER_RA] = {"ra", UNPACKED},
    [ORDER_RGB] = {"rgb", PACKED_RGB},
    [ORDER_RGBX] = {"rgb", PACKED_RGB},
    [ORDER_RGBA] = {"rgba", UNPACKED | ONLY(UNORM_INT_101010_2)},
    [ORDER_BGRA] = {"bgra", BYTES},
    [ORDER_ARGB] = {"argb", BYTES},
    [ORDER_ABGR] = {"abgr", BYTES},
    [ORDER_INTENSITY] = {"i", READ_AS_FLOAT},
    [ORDER_LUMINANCE] = {"l", READ_AS_FLOAT},
    [ORDER_DEPTH] = {"r", ONLY(UNORM_INT16) | ONLY(FLOAT)},
    [ORDER_SRGB] = {"rgb", ONLY(UNORM_INT8)},
    [ORDER_SRGBX] = {"rgbx", ONLY(UNORM_INT8)},
    [ORDER_SRGBA] = {"rgba", ONLY(UNORM_INT8)},
    [ORDER_SBGRA] = {"bgra", ONLY(UNORM_INT8)},
};

bool image_format_is_valid(ImageFormat format) {
    return orders[format.order].types >> format.type & 1;
}

bool image_format_is_packed(ImageFormat format) {
    return format.type >= CHANNEL_UNORM_SHORT_565;
}

const char *image_format_channels(ImageFormat format) {
    return orders[format.order].channels;
}

Type image_element_type(ImageFormat format) {
    static const Type types[CHANNEL_TYPE_COUNT] = {
        TYPE_CHAR, TYPE_SHORT, TYPE_UCHAR,  TYPE_USHORT, TYPE_HALF,   TYPE_FLOAT,  TYPE_CHAR, TYPE_SHORT,
        TYPE_INT,  TYPE_UCHAR, TYPE_USHORT, TYPE_UINT,   TYPE_USHORT, TYPE_USHORT, TYPE_UINT, TYPE_UINT};
    return types[format.type];
}

size_t image_pixel_elements(ImageFormat format) {
    return image_format_is_packed(format) ? 1 : strlen(image_format_channels(format));
}

size_t image_pixel_size(ImageFormat format) {
    return image_pixel_elements(format) * type_size(image_element_type(format));
}

Type image_colour_type(ImageFormat format) {
    if (format.type < CHANNEL_SIGNED_INT8 || image_format_is_packed(format))
        return TYPE_FLOAT;
    return format.type < CHANNEL_UNSIGNED_INT8 ? TYPE_INT : TYPE_UINT;
}

unsigned image_dimensions(ImageShape shape) {
    return shape >= IMAGE_2D_ARRAY ? 3 : shape >= IMAGE_1D_ARRAY ? 2 : 1;
}

bool image_is_array(ImageShape shape) {
    return shape == IMAGE_1D_ARRAY || shape == IMAGE_2D_ARRAY;
}

size_t image_pixels(const Image *image) {
    return image->size[0] * image->size[1] * image->size[2];
}

size_t image_row_size(const Image *image) {
    return image->size[0] * image_pixel_size(image->format);
}

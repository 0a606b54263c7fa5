#include "kernels/harness/image_formats.h"

static const struct {
    cl_mem_object_type type;
    cl_device_info limits[3];
} shapes[IMAGE_SHAPE_COUNT] = {
    {CL_MEM_OBJECT_IMAGE1D, {CL_DEVICE_IMAGE2D_MAX_WIDTH}},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}},
    {CL_MEM_OBJECT_IMAGE2D, {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY,
     {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}},
    {CL_MEM_OBJECT_IMAGE3D,
     {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}},
};

static const cl_channel_order orders[ORDER_COUNT] = {
    CL_R,    CL_A,         CL_RG,        CL_RA,    CL_RGB,  CL_RGBx,  CL_RGBA,  CL_BGRA, CL_ARGB,
    CL_ABGR, CL_INTENSITY, CL_LUMINANCE, CL_DEPTH, CL_sRGB, CL_sRGBx, CL_sRGBA, CL_sBGRA};
static const cl_channel_type types[CHANNEL_TYPE_COUNT] = {
    CL_SNORM_INT8,      CL_SNORM_INT16,     CL_UNORM_INT8,       CL_UNORM_INT16,
    CL_HALF_FLOAT,      CL_FLOAT,           CL_SIGNED_INT8,      CL_SIGNED_INT16,
    CL_SIGNED_INT32,    CL_UNSIGNED_INT8,   CL_UNSIGNED_INT16,   CL_UNSIGNED_INT32,
    CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010, CL_UNORM_INT_101010_2};

static const cl_mem_flags access_flags[ACCESS_COUNT] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                                        CL_MEM_READ_WRITE};

_Static_assert(sizeof((Device *)0)->absent_formats ==
                   sizeof(uint16_t[ACCESS_COUNT][IMAGE_SHAPE_COUNT][ORDER_COUNT]),
               "Device must have room for every format");

static void ask_formats(cl_context context, Device *device, ImageAccess access, ImageShape shape) {
    enum { MAX_FORMATS = 1024 };
    cl_image_format listed[MAX_FORMATS];
    cl_uint count = 0;
    clGetSupportedImageFormats(
        context, access == ACCESS_READ_WRITE ? CL_MEM_KERNEL_READ_AND_WRITE : access_flags[access],
        shapes[shape].type, MAX_FORMATS, listed, &count);
    for (ChannelOrder order = 0; order < ORDER_COUNT; order++) {
        unsigned present = 0;
        for (cl_uint i = 0; i < count && i < MAX_FORMATS; i++)
            for (ChannelType type = 0;
                 listed[i].image_channel_order == orders[order] && type < CHANNEL_TYPE_COUNT; type++)
                present |= (unsigned)(listed[i].image_channel_data_type == types[type]) << type;
        device->absent_formats[access][shape][order] = (uint16_t)~present;
    }
}

void image_formats_ask(cl_context context, Device *device) {
    static const uint32_t needs[ACCESS_COUNT] = {FEATURE_IMAGES, FEATURE_IMAGES, FEATURE_READ_WRITE_IMAGES};
    for (ImageAccess access = 0; access < ACCESS_COUNT; access++)
        for (ImageShape shape = 0; device->limits.features & needs[access] && shape < IMAGE_SHAPE_COUNT;
             shape++)
            ask_formats(context, device, access, shape);
}

char *image_formats_lack(cl_device_id handle, const Device *device, const Image *image) {
    if (!(device->limits.features & FEATURE_IMAGES))
        return xstrdup("the device lacks images");
    if (device->absent_formats[image->access][image->shape][image->format.order] >> image->format.type & 1)
        return xasprintf("the device lacks %s %s images of CL_%s and CL_%s",
                         image_access_names[image->access], image_shape_names[image->shape],
                         channel_order_names[image->format.order], channel_type_names[image->format.type]);
    for (unsigned d = 0; d < image_dimensions(image->shape); d++) {
        size_t limit = 0;
        clGetDeviceInfo(handle, shapes[image->shape].limits[d], sizeof limit, &limit, NULL);
        if (image->size[d] > limit)
            return xasprintf("needs an image of size %zu, and the device allows %zu", image->size[d], limit);
    }
    return NULL;
}

ImageCodes image_formats_codes(const Image *image) {
    return (ImageCodes){shapes[image->shape].type,
                        access_flags[image->access],
                        {orders[image->format.order], types[image->format.type]}};
}

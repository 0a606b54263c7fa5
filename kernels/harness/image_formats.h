/* OpenCL's codes for an image's shape and format, and which of them a device has. */
#pragma once

#include <CL/cl.h>

#include "common/case/image.h"
#include "common/model/device.h"

typedef struct {
    cl_mem_object_type type;
    cl_mem_flags access;
    cl_image_format format;
} ImageCodes;

ImageCodes image_formats_codes(const Image *image);
/* Sets the device's `absent_formats`. */
void image_formats_ask(cl_context context, Device *device);
/* Why the device cannot have the image, or NULL. The caller frees it. */
char *image_formats_lack(cl_device_id handle, const Device *device, const Image *image);

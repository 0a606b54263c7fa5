/* Faults in images and samplers. */
#include <string.h>

#include "tests/layer/layer.h"

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host, cl_int *code) {
    cl_image_format own_format = *format;
    cl_image_desc own_description = *description;
    if (format->image_channel_order == CL_BGRA && plan_fires("bgra_is_rgba", NULL))
        own_format.image_channel_order = CL_RGBA;
    if (description->image_row_pitch && plan_fires("new_image_ignores_pitch", NULL))
        own_description.image_row_pitch = own_description.image_slice_pitch = 0;
    return argument_note_buffer(
        driver->clCreateImage(context, flags, &own_format, &own_description, host, code));
}

static cl_sampler create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                 cl_filter_mode filter, cl_int *code) {
    if (addressing == CL_ADDRESS_REPEAT && plan_fires("repeat_is_mirrored", NULL))
        addressing = CL_ADDRESS_MIRRORED_REPEAT;
    if (addressing == CL_ADDRESS_CLAMP && plan_fires("sampler_argument_has_no_border", NULL))
        addressing = CL_ADDRESS_CLAMP_TO_EDGE;
    if (filter == CL_FILTER_LINEAR && plan_fires("linear_is_nearest", NULL))
        filter = CL_FILTER_NEAREST;
    return (cl_sampler)argument_note_buffer(
        (cl_mem)driver->clCreateSampler(context, normalized, addressing, filter, code));
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *colour, const size_t *origin,
                         const size_t *region, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    size_t extent[3];
    memcpy(extent, region, sizeof extent);
    if (extent[1] > 1 && plan_fires("image_fill_loses_last_row", NULL))
        extent[1]--;
    return driver->clEnqueueFillImage(queue, image, colour, origin, extent, wait_count, waits, event);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row_pitch, size_t slice_pitch, void *bytes,
                         cl_uint wait_count, const cl_event *waits, cl_event *event) {
    if (row_pitch && plan_fires("image_read_ignores_pitch", NULL))
        row_pitch = slice_pitch = 0;
    return driver->clEnqueueReadImage(queue, image, blocking, origin, region, row_pitch, slice_pitch, bytes,
                                      wait_count, waits, event);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, cl_uint wait_count,
                         const cl_event *waits, cl_event *event) {
    static const size_t corner[3] = {0};
    if (plan_fires("stale_image", NULL))
        return driver->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
    if (plan_fires("image_copy_ignores_origin", NULL))
        from_origin = corner;
    return driver->clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, wait_count, waits,
                                      event);
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                       cl_uint wait_count, const cl_event *waits, cl_event *event, cl_int *code) {
    const size_t first_column[3] = {0, origin[1], origin[2]};
    if (origin[0] && plan_fires("image_map_ignores_column", NULL))
        origin = first_column;
    return driver->clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch, slice_pitch,
                                     wait_count, waits, event, code);
}

void image_faults_install(cl_icd_dispatch *calls) {
    calls->clCreateImage = create_image;
    calls->clCreateSampler = create_sampler;
    calls->clEnqueueFillImage = fill_image;
    calls->clEnqueueReadImage = read_image;
    calls->clEnqueueCopyImage = copy_image;
    calls->clEnqueueMapImage = map_image;
}

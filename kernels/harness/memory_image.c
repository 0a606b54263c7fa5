/* OpenCL's images. */
#include <stdlib.h>
#include <string.h>

#include "kernels/harness/image_formats.h"
#include "kernels/harness/memory_kind.h"

static char *lack(const Session *session, const Buffer *buffer) {
    return image_formats_lack(session->handle, &session->device, &buffer->image);
}

/* Pixels in host memory. */
typedef struct {
    uint8_t *start;
    size_t row_pitch, slice_pitch;
} HostBox;

static void copy_box(HostBox to, HostBox from, size_t width, size_t rows, size_t slices) {
    for (size_t slice = 0; slice < slices; slice++)
        for (size_t row = 0; row < rows; row++)
            memcpy(to.start + slice * to.slice_pitch + row * to.row_pitch,
                   from.start + slice * from.slice_pitch + row * from.row_pitch, width);
}

/* OpenCL calls the layers of a 1D array slices, and takes no slice pitch for an image without any. */
static size_t slice_pitch_of(const Image *image, HostBox box) {
    return image->shape == IMAGE_1D_ARRAY        ? box.row_pitch
           : image_dimensions(image->shape) == 3 ? box.slice_pitch
                                                 : 0;
}

/* The initial contents, with the image's padding if the driver gets them by pointer. The caller frees them.
 */
static HostBox lay_out(const Buffer *buffer) {
    const Image *image = &buffer->image;
    bool is_padded = memory_takes_pointer(buffer->origin);
    size_t row = image_row_size(image),
           pitch = row + is_padded * image->row_padding * image_pixel_size(image->format);
    HostBox box = {NULL, pitch, pitch * (image->size[1] + is_padded * image->slice_padding)};
    box.start = xcalloc(image->size[2], box.slice_pitch);
    void *scratch = xmalloc(buffer_size(buffer));
    HostBox packed = {(uint8_t *)data_view(&buffer->initial, buffer->type, 0, buffer->count, scratch), row,
                      row * image->size[1]};
    copy_box(box, packed, row, image->size[1], image->size[2]);
    free(scratch);
    return box;
}

/* The host reaches the pixels of an image that has a buffer through that buffer, to show that they are
 * shared. */
static bool write_initial(const Allocation *allocation, ClError *cl_error) {
    if (allocation->whole)
        return buffer_memory.write(allocation, 0, allocation->size, allocation->address, cl_error);
    return CALL(cl_error, clEnqueueWriteImage, allocation->session->queue, allocation->payload, CL_TRUE,
                (size_t[3]){0}, allocation->buffer->image.size, 0, 0, allocation->address, 0, NULL, NULL);
}

static bool open_image(Allocation *allocation, ClError *cl_error) {
    const Buffer *buffer = allocation->buffer;
    const Image *image = &buffer->image;
    cl_context context = allocation->session->context;
    bool takes_pointer = memory_takes_pointer(buffer->origin);
    HostBox initial = lay_out(buffer);
    allocation->address = initial.start;
    cl_int code = CL_SUCCESS;
    if (image->shape == IMAGE_1D_BUFFER)
        allocation->whole = clCreateBuffer(context, CL_MEM_READ_WRITE, allocation->size, NULL, &code);
    if (!cl_succeeded(cl_error, "clCreateBuffer", code))
        return false;
    ImageCodes codes = image_formats_codes(image);
    cl_image_desc description = {.image_type = codes.type,
                                 .image_width = image->size[0],
                                 .image_height = image->shape >= IMAGE_2D ? image->size[1] : 0,
                                 .image_depth = image->shape == IMAGE_3D ? image->size[2] : 0,
                                 .image_array_size = image_is_array(image->shape)
                                                         ? image->size[image_dimensions(image->shape) - 1]
                                                         : 0,
                                 .image_row_pitch = takes_pointer ? initial.row_pitch : 0,
                                 .image_slice_pitch = takes_pointer ? slice_pitch_of(image, initial) : 0,
                                 .buffer = allocation->whole};
    allocation->payload =
        clCreateImage(context, codes.access | memory_origin_flags(buffer->origin), &codes.format,
                      &description, takes_pointer ? initial.start : NULL, &code);
    return cl_succeeded(cl_error, "clCreateImage", code) &&
           (takes_pointer || buffer->initial.kind == DATA_NONE || write_initial(allocation, cl_error));
}

static bool read_bytes(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                       ClError *cl_error) {
    if (allocation->whole)
        return buffer_memory.read(allocation, offset, size, bytes, cl_error);
    uint8_t *pixels = memset(xmalloc(allocation->size), (uint8_t)~POISON, allocation->size);
    bool read = CALL(cl_error, clEnqueueReadImage, allocation->session->queue, allocation->payload, CL_TRUE,
                     (size_t[3]){0}, allocation->buffer->image.size, 0, 0, pixels, 0, NULL, NULL);
    memcpy(bytes, pixels + offset, size);
    free(pixels);
    return read;
}

typedef struct {
    size_t origin[3], region[3];
} ImageBox;

static ImageBox box_at(const Allocation *allocation, size_t offset, const Transfer *moved) {
    const Image *image = &allocation->buffer->image;
    size_t pixel = image_pixel_size(image->format), row = image_row_size(image);
    ImageBox box = {.region = {moved->size / pixel, moved->rows, moved->slices}};
    buffer_memory_split(box.origin, offset, row, row * image->size[1]);
    box.origin[0] /= pixel;
    return box;
}

static bool fill(Command *command, const Allocation *to, const Step *step) {
    ImageBox box = box_at(to, step->transfer.to_offset, &step->transfer);
    return ENQUEUE(command, clEnqueueFillImage, to->payload, step->pattern, box.origin, box.region);
}

static bool copy_through_map(const Command *command, const Allocation *own, ImageBox box, HostBox host,
                             const Transfer *moved) {
    cl_int code;
    HostBox mapped = {0};
    mapped.start = clEnqueueMapImage(command->queue, own->payload, CL_TRUE, memory_map_flags(moved),
                                     box.origin, box.region, &mapped.row_pitch, &mapped.slice_pitch,
                                     command->wait_count, command->waits, NULL, &code);
    if (!cl_succeeded(command->cl_error, "clEnqueueMapImage", code))
        return false;
    if (own->buffer->image.shape == IMAGE_1D_ARRAY)
        mapped.row_pitch = mapped.slice_pitch;
    bool reads = moved->to->on_host;
    copy_box(reads ? host : mapped, reads ? mapped : host, moved->size, moved->rows, moved->slices);
    return CALL(command->cl_error, clEnqueueUnmapMemObject, command->queue, own->payload, mapped.start, 0,
                NULL, NULL);
}

static bool move_in(Command *command, const Allocation *from, const Allocation *to, const Transfer *moved) {
    ImageBox box = box_at(to, moved->to_offset, moved);
    size_t offset = from->guard_size + moved->from_offset;
    if (!from->buffer->on_host)
        return ENQUEUE(command, clEnqueueCopyBufferToImage, from->whole, to->payload, offset, box.origin,
                       box.region);
    HostBox host = {from->address + offset, moved->from_pitch, moved->from_pitch * moved->from_height};
    return moved->mapped
               ? copy_through_map(command, to, box, host, moved)
               : ENQUEUE(command, clEnqueueWriteImage, to->payload, CL_FALSE, box.origin, box.region,
                         host.row_pitch, slice_pitch_of(&to->buffer->image, host), host.start);
}

static bool move_out(Command *command, const Allocation *from, const Allocation *to, const Transfer *moved) {
    ImageBox box = box_at(from, moved->from_offset, moved);
    size_t offset = to->guard_size + moved->to_offset;
    if (!to->buffer->on_host)
        return ENQUEUE(command, clEnqueueCopyImageToBuffer, from->payload, to->whole, box.origin, box.region,
                       offset);
    HostBox host = {to->address + offset, moved->to_pitch, moved->to_pitch * moved->to_height};
    return moved->mapped
               ? copy_through_map(command, from, box, host, moved)
               : ENQUEUE(command, clEnqueueReadImage, from->payload, CL_FALSE, box.origin, box.region,
                         host.row_pitch, slice_pitch_of(&from->buffer->image, host), host.start);
}

static bool transfer(Command *command, const Allocation *from, const Allocation *to, const Transfer *moved) {
    if (from->kind != to->kind)
        return from->kind == &image_memory ? move_out(command, from, to, moved)
                                           : move_in(command, from, to, moved);
    ImageBox source = box_at(from, moved->from_offset, moved), target = box_at(to, moved->to_offset, moved);
    return ENQUEUE(command, clEnqueueCopyImage, from->payload, to->payload, source.origin, target.origin,
                   source.region);
}

const MemoryKind image_memory = {.lack = lack,
                                 .open = open_image,
                                 .close = buffer_memory_close,
                                 .read = read_bytes,
                                 .pass = buffer_memory_pass,
                                 .fill = fill,
                                 .transfer = transfer};

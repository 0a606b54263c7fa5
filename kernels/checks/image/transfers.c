#include "kernels/checks/image/variants.h"
#include "kernels/checks/support/mirror.h"

enum { BOXES = 3, LARGEST_GAP = 9 };

/* What is at the other end from the variant's image. */
typedef enum { END_HOST, END_BUFFER, END_LIKE_IMAGE, END_OTHER_SHAPE, END_ITSELF } OtherEnd;

typedef struct {
    const char *name;
    OtherEnd other;
    bool reads, mapped, discards;
    Origin origin;
} Method;

static const Method methods[] = {
    {"write", .other = END_HOST},
    {"read", END_HOST, .reads = true},
    {"copy", .other = END_LIKE_IMAGE},
    {"copy-within", .other = END_ITSELF},
    {"copy-from-other-shape", .other = END_OTHER_SHAPE},
    {"copy-from-buffer", .other = END_BUFFER},
    {"copy-to-buffer", END_BUFFER, .reads = true},
    {"write-mapped", END_HOST, .mapped = true},
    {"overwrite-mapped", END_HOST, .mapped = true, .discards = true},
    {"read-mapped", END_HOST, .reads = true, .mapped = true},
    {"read-copied", END_HOST, .reads = true, .origin = ORIGIN_COPIED},
    {"read-lent", END_HOST, .reads = true, .origin = ORIGIN_HOST_PTR},
    {"write-mapped-lent", END_HOST, .mapped = true, .origin = ORIGIN_HOST_PTR},
    {"write-mapped-allocated", END_HOST, .mapped = true, .origin = ORIGIN_ALLOCATED},
};

/* Each shape has one size of pixel, and the two common shapes have the smallest and the largest too. */
static void plan(Plan *plan) {
    enum { IN_QUICK = 3 };
    static const ImageFormat formats[] = {FORMAT(RGBA, UNSIGNED_INT8), FORMAT(R, UNSIGNED_INT8),
                                          FORMAT(RGBA, UNSIGNED_INT32)};
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        for (ImageShape shape = 0; shape < IMAGE_SHAPE_COUNT; shape++)
            for (size_t f = 0; f < (shape == IMAGE_2D || shape == IMAGE_3D ? COUNT_OF(formats) : 1); f++)
                if ((plan->profile != PROFILE_QUICK || (m < IN_QUICK && shape == IMAGE_2D && !f)) &&
                    (shape != IMAGE_1D_BUFFER || methods[m].origin == ORIGIN_WRITTEN))
                    plan_image_commands(
                        plan, methods[m].name,
                        (ImageVariant){.image = {.shape = shape, .format = formats[f]}, .more = &methods[m]});
}

static Buffer *random_image(Case *test, CaseContext *context, const char *name, Image image) {
    Buffer *buffer = case_image(test, name, image);
    pixels_randomise(buffer, context);
    return buffer;
}

/* Only the host's rows and slices may have padding. */
static void add_linear_transfers(Case *test, CaseContext *context, const Method *method,
                                 const Buffer *image) {
    const size_t *size = image->image.size;
    size_t pixel = image_pixel_size(image->image.format),
           room = pixel * (size[0] + 2 * LARGEST_GAP) * (size[1] + 2) * size[2];
    Buffer *other = method->reads
                        ? case_output(test, "destination", TYPE_UCHAR, BOXES * room)
                        : context_random_input(context, test, "source", TYPE_ULONG, howmany(BOXES * room, 8));
    other->on_host = method->other == END_HOST;
    for (size_t i = 0; i < BOXES; i++) {
        PixelBox box = draw_box(context, size);
        size_t offset = i * room + pixel * context_between(context, 0, LARGEST_GAP);
        size_t pitch =
            pixel * (box.size[0] + (other->on_host && i ? context_between(context, 1, LARGEST_GAP) : 0));
        size_t height = box.size[1] + (other->on_host ? i : 0);
        Transfer moved = {other,
                          other,
                          offset,
                          offset,
                          .mapped = method->mapped,
                          .discards = method->discards,
                          .from_pitch = pitch,
                          .to_pitch = pitch,
                          .from_height = height,
                          .to_height = height};
        (method->reads ? set_source_box : set_target_box)(&moved, image, box);
        mirror_transfer(test, moved);
    }
}

static PixelBox place_box(CaseContext *context, PixelBox box, const size_t within[3]) {
    for (size_t d = 0; d < 3; d++)
        box.origin[d] = context_between(context, 0, within[d] - box.size[d]);
    return box;
}

/* Within one image, the left half goes to the right half. */
static void add_copies(Case *test, CaseContext *context, const Buffer *from, const Buffer *to) {
    size_t half = from == to ? to->image.size[0] / 2 : 0, source[3], target[3], both[3];
    for (size_t d = 0; d < 3; d++) {
        source[d] = half && !d ? half : from->image.size[d];
        target[d] = half && !d ? half : to->image.size[d];
        both[d] = MIN(source[d], target[d]);
    }
    /* OpenCL does not say that rows may become the layers of a 1D array. */
    if (from->image.shape != to->image.shape && to->image.shape == IMAGE_1D_ARRAY)
        both[1] = 1;
    for (size_t i = 0; i < BOXES; i++) {
        Transfer moved = {0};
        PixelBox box = draw_box(context, both);
        set_source_box(&moved, from, place_box(context, box, source));
        box = place_box(context, box, target);
        box.origin[0] += half;
        set_target_box(&moved, to, box);
        mirror_transfer(test, moved);
    }
}

static void make(Case *test, CaseContext *context) {
    const Method *method = ((const ImageVariant *)context->variant->data)->more;
    Image own = variant_image(context, ACCESS_READ_ONLY);
    if (method->origin == ORIGIN_COPIED || method->origin == ORIGIN_HOST_PTR) {
        own.row_padding = context_between(context, 1, LARGEST_GAP);
        own.slice_padding = image_dimensions(own.shape) == 3 ? context_between(context, 1, 2) : 0;
    }
    Buffer *image = random_image(test, context, "image", own);
    image->origin = method->origin;
    if (method->other == END_HOST || method->other == END_BUFFER) {
        add_linear_transfers(test, context, method, image);
        return;
    }
    Image source = variant_image(context, ACCESS_READ_ONLY);
    if (method->other == END_OTHER_SHAPE)
        source = own.shape == IMAGE_2D ? (Image){IMAGE_3D, own.format, .size = {21, 7, 3}}
                                       : (Image){IMAGE_2D, own.format, .size = {21, 7, 1}};
    add_copies(test, context,
               method->other == END_ITSELF ? image : random_image(test, context, "source", source), image);
}

const Check image_transfers = {
    .name = "image.transfers",
    .description = "Writes, reads, copies and mappings of an image's regions move just their pixels, with "
                   "padded rows and slices on "
                   "the host, to and from buffers, and in images made from the host's memory.",
    .source = "image/read.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan,
    .make = make,
};

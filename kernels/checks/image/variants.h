/* The variants of the image checks, and their images. */
#pragma once

#include "kernels/checks/image/pixels.h"

#define FORMAT(order, type)                                                                                  \
    { ORDER_##order, CHANNEL_##type }

/* A variant's `data`. */
typedef struct {
    Image image; /* with no size, variant_image draws one */
    Sampler sampler;
    const void *more; /* for the check's own use */
} ImageVariant;

/* Adds a variant named like "PREFIX-2d_array-rgba-unorm_int8", with the macros of image/shapes.cl. `prefix`
 * may be NULL. */
Variant *plan_image(Plan *plan, const char *prefix, ImageVariant given);
/* The same for a check that launches no kernel: its variants share the program of image.read. */
Variant *plan_image_commands(Plan *plan, const char *prefix, ImageVariant given);
/* Calls `add` for every format in every shape that the device has; in `quick`, for the common formats in 2D.
 */
void plan_formats(Plan *plan, ImageAccess access, const ImageFormat *common, size_t common_count,
                  void (*add)(Plan *plan, Image image));

/* The variant's image, with a small odd size if it has none. */
Image variant_image(CaseContext *context, ImageAccess access);
/* A box of whole pixels. */
typedef struct {
    size_t origin[3], size[3];
} PixelBox;
PixelBox draw_box(CaseContext *context, const size_t within[3]);
size_t pixel_number(const Image *image, const size_t position[3]);
/* Makes the box the source or the destination of a transfer. */
void set_source_box(Transfer *moved, const Buffer *image, PixelBox box);
void set_target_box(Transfer *moved, const Buffer *image, PixelBox box);

/* An output with a field for each component that the image's reads give, and `items` in each. */
Comparison *expect_colours(Case *test, const Buffer *image, size_t items);
enum { IMAGE_GROUP = 32 };

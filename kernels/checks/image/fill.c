#include "kernels/checks/image/variants.h"

enum { FILLS = 4 };

static void add_format(Plan *plan, Image image) {
    ChannelType type = image.format.type;
    /* A colour is converted alike for every shape, so the others need only each size of pixel. */
    bool is_plain = type == CHANNEL_UNORM_INT8 || type == CHANNEL_UNSIGNED_INT16 || type == CHANNEL_FLOAT;
    if (image.shape == IMAGE_2D ||
        (is_plain && (image.format.order == ORDER_R || image.format.order == ORDER_RGBA)))
        plan_image_commands(plan, NULL, (ImageVariant){.image = image});
}

static void plan(Plan *plan) {
    static const ImageFormat common[] = {FORMAT(RGBA, UNORM_INT8), FORMAT(RGBA, SNORM_INT8),
                                         FORMAT(RGBA, HALF_FLOAT)};
    plan_formats(plan, ACCESS_WRITE_ONLY, common, COUNT_OF(common), add_format);
}

static void add_fill(Case *test, CaseContext *context, Comparison *expected, PixelBox box) {
    const Buffer *image = expected->buffer;
    uint32_t colour[COMPONENTS];
    pixels_draw_colour(context, image->image.format, false, colour);
    Step *step = case_fill(test, image, 0, 0, colour, sizeof colour);
    set_target_box(&step->transfer, image, box);
    for (size_t z = 0; z < box.size[2]; z++)
        for (size_t y = 0; y < box.size[1]; y++)
            for (size_t x = 0; x < box.size[0]; x++) {
                size_t position[3] = {box.origin[0] + x, box.origin[1] + y, box.origin[2] + z};
                pixels_expect_stored(test, context, expected, pixel_number(&image->image, position), colour);
            }
}

/* Each fill keeps to columns of its own, so that none hides another. */
static void make(Case *test, CaseContext *context) {
    Buffer *image = case_image(test, "image", variant_image(context, ACCESS_WRITE_ONLY));
    Comparison *expected = pixels_expect_image(test, image);
    const size_t *size = image->image.size, band[3] = {size[0] / FILLS, size[1], size[2]};
    for (size_t i = 0; i < FILLS; i++) {
        PixelBox box = draw_box(context, band);
        box.origin[0] += i * band[0];
        add_fill(test, context, expected, box);
    }
}

const Check image_fill = {
    .name = "image.fill",
    .description = "clEnqueueFillImage converts its colour to each format within OpenCL's limits, and "
                   "changes just its region.",
    .source = "image/read.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan,
    .make = make,
};

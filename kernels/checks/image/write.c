#include "kernels/checks/image/variants.h"

static Variant *add_variant(Plan *plan, Image image) {
    Variant *variant = plan_image(plan, NULL, (ImageVariant){.image = image});
    if (image.shape == IMAGE_3D) {
        variant_define(variant, "IS_3D");
        variant->needs |= FEATURE_3D_IMAGE_WRITES;
    }
    return variant;
}

static void add_written(Plan *plan, Image image) {
    add_variant(plan, image);
}

static void plan_write(Plan *plan) {
    static const ImageFormat common[] = {FORMAT(RGBA, UNORM_INT8), FORMAT(RGBA, HALF_FLOAT),
                                         FORMAT(R, FLOAT)};
    plan_formats(plan, ACCESS_WRITE_ONLY, common, COUNT_OF(common), add_written);
}

/* image.write has the conversions, so the other shapes need only one format of each type of colour. */
static void add_exchanged(Plan *plan, Image image) {
    ChannelType type = image.format.type;
    bool is_common =
        image.format.order == ORDER_RGBA &&
        (type == CHANNEL_UNORM_INT8 || type == CHANNEL_SIGNED_INT16 || type == CHANNEL_UNSIGNED_INT32);
    if (image.shape != IMAGE_2D && !is_common)
        return;
    Variant *variant = add_variant(plan, image);
    variant_define(variant, "READS_TOO");
    variant->number = true;
}

static void plan_read_write(Plan *plan) {
    static const ImageFormat common[] = {FORMAT(RGBA, UNORM_INT8)};
    plan_formats(plan, ACCESS_READ_WRITE, common, COUNT_OF(common), add_exchanged);
}

/* As in the kernel. */
static size_t pixel_of(size_t item) {
    return item + item / 7;
}

static void make(Case *test, CaseContext *context) {
    bool reads = context->variant->number;
    Buffer *image =
        case_image(test, "image", variant_image(context, reads ? ACCESS_READ_WRITE : ACCESS_WRITE_ONLY));
    if (reads)
        pixels_randomise(image, context);
    ImageFormat format = image->image.format;
    size_t pixels = image_pixels(&image->image), items = pixels - pixels / 8;
    size_t components = format.order == ORDER_DEPTH ? 1 : COMPONENTS;
    Buffer *colours = case_input(test, "new colours", image_colour_type(format), components * items);
    Comparison *stored = pixels_expect_image(test, image),
               *old = reads ? expect_colours(test, image, items) : NULL;
    for (size_t item = 0; item < items; item++) {
        uint32_t colour[COMPONENTS];
        pixels_draw_colour(context, format, true, colour);
        pixels_expect_stored(test, context, stored, pixel_of(item), colour);
        for (unsigned component = 0; component < components; component++) {
            buffer_set(colours, item * components + component, colour[component]);
            if (old)
                pixels_expect_read(test, context, old, component * items + item, image, pixel_of(item),
                                   component);
        }
    }
    uint64_t local = context_group_size(context, IMAGE_GROUP);
    const Argument arguments[] = {ARG_BUFFER(image),
                                  ARG_BUFFER(colours),
                                  ARG_UINT(items),
                                  ARG_UINT(image->image.size[0]),
                                  ARG_UINT(image->image.size[1]),
                                  ARG_BUFFER(old ? old->buffer : NULL)};
    case_launch_with(test, reads ? "exchange_pixels" : "write_pixels",
                     range_1d(round_up(items, local), local), arguments, COUNT_OF(arguments) - !reads);
}

const Check image_write = {
    .name = "image.write",
    .description = "A kernel writes pixels in each format and kind of image that the device has. Values are "
                   "rounded within OpenCL's "
                   "limits and saturate, and other pixels stay as they were.",
    .source = "image/write.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan_write,
    .make = make,
};

const Check image_read_write = {
    .name = "image.read_write",
    .description = "One kernel reads a pixel of a read_write image, and then replaces it.",
    .source = "image/write.cl",
    .needs = FEATURE_READ_WRITE_IMAGES,
    .newest_language = true,
    .from = PROFILE_DEEP,
    .plan = plan_read_write,
    .make = make,
};

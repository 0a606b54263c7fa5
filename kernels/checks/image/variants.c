#include "kernels/checks/image/variants.h"

#include <ctype.h>
#include <string.h>

static Variant *add_variant(Plan *plan, const char *prefix, ImageVariant given) {
    const Image *image = &given.image;
    Variant *variant = plan_variant(plan, "%s%s%s-%s-%s", prefix ? prefix : "", prefix ? "-" : "",
                                    image_shape_names[image->shape], channel_order_names[image->format.order],
                                    channel_type_names[image->format.type]);
    for (char *letter = variant->name; *letter; letter++)
        *letter = (char)tolower(*letter);
    variant->data = variant->owned = memcpy(xmalloc(sizeof given), &given, sizeof given);
    return variant;
}

static void define_kernel(Variant *variant, ImageShape shape, Type type, bool is_depth) {
    static const char *const names[IMAGE_SHAPE_COUNT] = {"1d", "1d_buffer", "1d_array",
                                                         "2d", "2d_array",  "3d"};
    variant_define(variant, "IMAGE image%s%s_t", names[shape], is_depth ? "_depth" : "");
    variant_define(variant, "DIMENSIONS %u", image_dimensions(shape));
    variant_define(variant, "HAS_SAMPLERS %d", shape != IMAGE_1D_BUFFER);
    variant_define(variant, "IS_DEPTH %d", is_depth);
    variant_define(variant, "T %s", type_name(type));
    variant_define(variant, "SUFFIX %s", type == TYPE_FLOAT ? "f" : type == TYPE_INT ? "i" : "ui");
}

Variant *plan_image(Plan *plan, const char *prefix, ImageVariant given) {
    Variant *variant = add_variant(plan, prefix, given);
    bool is_depth = given.image.format.order == ORDER_DEPTH;
    define_kernel(variant, given.image.shape, image_colour_type(given.image.format), is_depth);
    variant->needs = is_depth ? FEATURE_DEPTH_IMAGES : 0;
    return variant;
}

Variant *plan_image_commands(Plan *plan, const char *prefix, ImageVariant given) {
    Variant *variant = add_variant(plan, prefix, given);
    define_kernel(variant, IMAGE_2D, TYPE_FLOAT, false);
    return variant;
}

/* Every device must have the plainest format, so one that lacks it shows as a skip. */
static bool is_planned(const Device *device, Image image) {
    ImageFormat format = image.format;
    if (format.order == ORDER_RGBA && format.type == CHANNEL_UNORM_INT8)
        return true;
    return image_format_is_valid(format) &&
           !(device->absent_formats[image.access][image.shape][format.order] >> format.type & 1) &&
           (format.order != ORDER_DEPTH || image.shape == IMAGE_2D || image.shape == IMAGE_2D_ARRAY);
}

void plan_formats(Plan *plan, ImageAccess access, const ImageFormat *common, size_t common_count,
                  void (*add)(Plan *plan, Image image)) {
    if (plan->profile == PROFILE_QUICK) {
        for (size_t i = 0; i < common_count; i++)
            add(plan, (Image){.shape = IMAGE_2D, .format = common[i], .access = access});
        return;
    }
    for (ImageShape shape = 0; shape < IMAGE_SHAPE_COUNT; shape++)
        for (ChannelOrder order = 0; order < ORDER_COUNT; order++)
            for (ChannelType type = 0; type < CHANNEL_TYPE_COUNT; type++)
                if (is_planned(plan->device, (Image){shape, {order, type}, .access = access}))
                    add(plan, (Image){shape, {order, type}, .access = access});
}

Image variant_image(CaseContext *context, ImageAccess access) {
    /* About as many pixels in each shape. */
    static const size_t largest[3][3] = {{250, 1, 1}, {35, 9, 1}, {19, 6, 5}};
    Image image = ((const ImageVariant *)context->variant->data)->image;
    image.access = access;
    const size_t *limits = largest[image_dimensions(image.shape) - 1];
    for (size_t d = 0; d < 3; d++)
        if (!image.size[d])
            image.size[d] = context_between(context, howmany(limits[d], 2), limits[d]);
    return image;
}

PixelBox draw_box(CaseContext *context, const size_t within[3]) {
    PixelBox box;
    for (size_t d = 0; d < 3; d++) {
        box.size[d] = context_between(context, howmany(within[d], 3), within[d]);
        box.origin[d] = context_between(context, 0, within[d] - box.size[d]);
    }
    return box;
}

size_t pixel_number(const Image *image, const size_t position[3]) {
    return position[0] + image->size[0] * (position[1] + image->size[1] * position[2]);
}

/* Returns the box's offset. */
static size_t set_size(Transfer *moved, const Image *image, PixelBox box) {
    moved->size = box.size[0] * image_pixel_size(image->format);
    moved->rows = box.size[1];
    moved->slices = box.size[2];
    return pixel_number(image, box.origin) * image_pixel_size(image->format);
}

void set_source_box(Transfer *moved, const Buffer *image, PixelBox box) {
    moved->from = image;
    moved->from_offset = set_size(moved, &image->image, box);
    moved->from_pitch = image_row_size(&image->image);
    moved->from_height = image->image.size[1];
}

void set_target_box(Transfer *moved, const Buffer *image, PixelBox box) {
    moved->to = image;
    moved->to_offset = set_size(moved, &image->image, box);
    moved->to_pitch = image_row_size(&image->image);
    moved->to_height = image->image.size[1];
}

static bool is_absent_alpha_of_zero(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->field == ALPHA && mismatch->actual == 0;
}

/* PoCL's value for a format that it has no code for. It ignores writes to such an image. */
static bool is_placeholder(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    const Buffer *buffer = mismatch->comparison->buffer;
    return mismatch->actual == (buffer->kind == BUFFER_IMAGE ? buffer_get(buffer, mismatch->index)
                                                             : type_from_double(TYPE_FLOAT, 234)) ||
           (buffer->kind != BUFFER_IMAGE && is_absent_alpha_of_zero(model, mismatch));
}

Comparison *expect_colours(Case *test, const Buffer *image, size_t items) {
    ImageFormat format = image->image.format;
    size_t components = format.order == ORDER_DEPTH ? 1 : COMPONENTS;
    Comparison *comparison =
        case_expect(test, case_output(test, "colours", image_colour_type(format), components * items));
    expect_fields(comparison, component_names, components);
    if (!pixels_have(format, ALPHA))
        case_model(test, (FaultModel){"alpha_of_zero", "a format without alpha must give an alpha of 1",
                                      .explains = is_absent_alpha_of_zero});
    if (format.type == CHANNEL_HALF_FLOAT)
        case_model(test, (FaultModel){"placeholder_colour",
                                      "the driver lists the format, but reads 234 from every pixel",
                                      .explains = is_placeholder});
    return comparison;
}

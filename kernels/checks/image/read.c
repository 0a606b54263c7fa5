#include <stdio.h>
#include <string.h>

#include "kernels/checks/image/variants.h"

static const ImageFormat common_formats[] = {FORMAT(RGBA, UNORM_INT8), FORMAT(BGRA, UNORM_INT8),
                                             FORMAT(RGBA, HALF_FLOAT), FORMAT(RGBA, FLOAT),
                                             FORMAT(R, UNSIGNED_INT32)};

typedef void Chooser(CaseContext *context, const Image *image, size_t item, int64_t position[3]);

/* The pixel that a read with CLK_ADDRESS_CLAMP gives. An array's layer is always clamped to those that exist.
 */
static size_t pixel_at(const Image *image, const int64_t position[3]) {
    size_t inside[3];
    for (unsigned d = 0; d < 3; d++) {
        inside[d] = (size_t)MIN(MAX(position[d], 0), (int64_t)image->size[d] - 1);
        bool is_layer = image_is_array(image->shape) && d + 1 == image_dimensions(image->shape);
        if ((int64_t)inside[d] != position[d] && !is_layer)
            return BORDER;
    }
    return pixel_number(image, inside);
}

/* `contents` has the pixels that the image holds by then. */
static void add_read(Case *test, CaseContext *context, const Buffer *image, const Buffer *contents,
                     size_t least_items, Chooser *choose, bool with_sampler) {
    uint64_t local = context_group_size(context, IMAGE_GROUP), items = round_up(least_items, local);
    Comparison *expected = expect_colours(test, image, items);
    Buffer *coordinates[3];
    for (unsigned d = 0; d < 3; d++) {
        coordinates[d] = case_input(test, (const char *[]){"x", "y", "z"}[d], TYPE_INT, items);
        expected->operands[d] = d < image_dimensions(image->image.shape) ? coordinates[d] : NULL;
    }
    expected->block = 1;
    case_launch(test, "read_pixels", range_1d(items, local), ARG_BUFFER(expected->buffer), ARG_BUFFER(image),
                ARG_BUFFER(coordinates[0]), ARG_BUFFER(coordinates[1]), ARG_BUFFER(coordinates[2]),
                ARG_UINT(items), ARG_UINT(with_sampler));
    for (size_t item = 0; item < items; item++) {
        int64_t position[3] = {0};
        choose(context, &image->image, item, position);
        for (unsigned d = 0; d < 3; d++)
            buffer_set(coordinates[d], item, (uint64_t)position[d]);
        for (unsigned component = 0; component < expected->field_count; component++)
            pixels_expect_read(test, context, expected, component * items + item, contents,
                               pixel_at(&image->image, position), component);
    }
}

static Buffer *random_image(Case *test, CaseContext *context) {
    Buffer *image = case_image(test, "image", variant_image(context, ACCESS_READ_ONLY));
    pixels_randomise(image, context);
    return image;
}

static void choose_each(CaseContext *context, const Image *image, size_t item, int64_t position[3]) {
    (void)context;
    for (unsigned d = 0; d < 3; item /= image->size[d++])
        position[d] = (int64_t)(item % image->size[d]);
}

static void add_format(Plan *plan, Image image) {
    plan_image(plan, NULL, (ImageVariant){.image = image});
}

static void plan_read(Plan *plan) {
    plan_formats(plan, ACCESS_READ_ONLY, common_formats, COUNT_OF(common_formats), add_format);
}

static void make_read(Case *test, CaseContext *context) {
    Buffer *image = random_image(test, context);
    add_read(test, context, image, image, image_pixels(&image->image), choose_each, false);
}

const Check image_read = {
    .name = "image.read",
    .description = "A kernel reads every pixel, in each format and kind of image that the device has, within "
                   "OpenCL's error limits. "
                   "A channel that the format lacks reads as 0, and a missing alpha as 1.",
    .source = "image/read.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan_read,
    .make = make_read,
};

static void choose_near_edges(CaseContext *context, const Image *image, size_t item, int64_t position[3]) {
    (void)item;
    for (unsigned d = 0; d < image_dimensions(image->shape); d++) {
        int64_t size = (int64_t)image->size[d],
                inside = (int64_t)context_between(context, 0, image->size[d] - 1);
        const int64_t places[] = {-1000, -1, 0, inside, inside, inside, size - 1, size, size + 1000};
        position[d] = context_pick(context, places);
    }
}

/* The border depends on the order and on how colours are read, so the other shapes need only a few types. */
static void add_bordered_format(Plan *plan, Image image) {
    ChannelType type = image.format.type;
    if (image.shape == IMAGE_2D ||
        (image.shape != IMAGE_1D_BUFFER &&
         (type == CHANNEL_UNORM_INT8 || type == CHANNEL_SIGNED_INT16 || type == CHANNEL_UNSIGNED_INT32)))
        add_format(plan, image);
}

static void plan_border(Plan *plan) {
    plan_formats(plan, ACCESS_READ_ONLY, common_formats, COUNT_OF(common_formats), add_bordered_format);
}

static bool is_border_for_absent_layer(const FaultModel *model, const Mismatch *mismatch) {
    const Image *image = model->context;
    unsigned last = image_dimensions(image->shape) - 1;
    Type type = mismatch->comparison->buffer->type;
    uint64_t one = type == TYPE_FLOAT ? type_from_double(type, 1) : 1;
    return buffer_get(mismatch->comparison->operands[last], mismatch->item) >= image->size[last] &&
           (mismatch->actual == 0 || (mismatch->field == ALPHA && mismatch->actual == one));
}

static void make_border(Case *test, CaseContext *context) {
    Buffer *image = random_image(test, context);
    add_read(test, context, image, image, 128, choose_near_edges, true);
    if (image_is_array(image->image.shape))
        case_model(test,
                   (FaultModel){"layer_not_clamped",
                                "a layer beyond the array must give the nearest one, and not the border",
                                is_border_for_absent_layer, .context = &image->image});
}

const Check image_border = {
    .name = "image.border",
    .description = "With CLK_ADDRESS_CLAMP, a read outside an image gives the border colour of its format, "
                   "and a read beyond an "
                   "array gives its nearest layer.",
    .source = "image/read.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan_border,
    .make = make_border,
};

static void plan_large(Plan *plan) {
    static const struct {
        ImageShape shape;
        size_t size[3];
    } sizes[] = {
        {IMAGE_1D, {8192, 1, 1}},          {IMAGE_1D, {16384, 1, 1}},      {IMAGE_1D_BUFFER, {65536, 1, 1}},
        {IMAGE_1D_BUFFER, {300007, 1, 1}}, {IMAGE_1D_ARRAY, {5, 2048, 1}}, {IMAGE_2D, {8192, 3, 1}},
        {IMAGE_2D, {16384, 3, 1}},         {IMAGE_2D, {3, 16384, 1}},      {IMAGE_2D, {32768, 2, 1}},
        {IMAGE_2D, {2, 32768, 1}},         {IMAGE_2D, {601, 499, 1}},      {IMAGE_2D_ARRAY, {3, 2, 2048}},
        {IMAGE_3D, {2048, 2, 2}},          {IMAGE_3D, {2, 2048, 2}},       {IMAGE_3D, {2, 2, 2048}},
        {IMAGE_3D, {67, 65, 66}},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Image image = {.shape = sizes[i].shape, .format = FORMAT(RGBA, UNSIGNED_INT8)};
        memcpy(image.size, sizes[i].size, sizeof image.size);
        char prefix[64];
        snprintf(prefix, sizeof prefix, "%zux%zux%zu", image.size[0], image.size[1], image.size[2]);
        plan_image(plan, prefix, (ImageVariant){.image = image});
    }
}

/* The last pixel comes first. */
static void choose_any(CaseContext *context, const Image *image, size_t item, int64_t position[3]) {
    choose_each(context, image,
                item ? context_between(context, 0, image_pixels(image) - 1) : image_pixels(image) - 1,
                position);
}

static void make_large(Case *test, CaseContext *context) {
    Buffer *image = random_image(test, context);
    add_read(test, context, image, image, context_group_count(context) * IMAGE_GROUP + 1024, choose_any,
             false);
}

const Check image_large = {
    .name = "image.large",
    .description = "Images that are as wide, high or deep as devices allow are read right at random places, "
                   "from every compute unit.",
    .source = "image/read.cl",
    .needs = FEATURE_IMAGES,
    .from = PROFILE_DEEP,
    .plan = plan_large,
    .make = make_large,
};

/* Several drivers cannot copy to an image that has a buffer, which image.transfers shows. */
static void plan_updates(Plan *plan) {
    for (ImageShape shape = 0; shape < IMAGE_SHAPE_COUNT; shape++)
        if (shape != IMAGE_1D_BUFFER)
            add_format(plan, (Image){.shape = shape, .format = FORMAT(RGBA, UNSIGNED_INT8)});
}

static void make_updates(Case *test, CaseContext *context) {
    Buffer *image = random_image(test, context);
    size_t items = MAX(image_pixels(&image->image), context_group_count(context) * IMAGE_GROUP);
    add_read(test, context, image, image, items, choose_each, false);
    PixelBox whole = {.size = {image->image.size[0], image->image.size[1], image->image.size[2]}};
    for (int on_host = 0; on_host < 2; on_host++) {
        Buffer *source = case_image(test, "new pixels", image->image);
        pixels_randomise(source, context);
        Transfer moved = {0};
        set_source_box(&moved, source, whole);
        set_target_box(&moved, image, whole);
        Buffer contents = *source;
        /* The same bytes, but in the host's memory. */
        if (on_host)
            *source = (Buffer){source->name,  source->number,  source->type,
                               source->count, source->initial, .on_host = true};
        case_transfer(test, moved)->unawaited = !on_host;
        add_read(test, context, image, &contents, items, choose_each, false);
    }
}

const Check image_updates = {
    .name = "image.updates",
    .description = "A kernel sees an image's new pixels after a copy or a write, and not those that an "
                   "earlier launch left in a cache.",
    .source = "image/read.cl",
    .needs = FEATURE_IMAGES,
    .from = PROFILE_DEEP,
    .plan = plan_updates,
    .make = make_updates,
};

#include "kernels/checks/image/variants.h"

#define SHAPE(name) (1u << IMAGE_##name)

static const struct {
    const char *call;
    unsigned shapes;
    size_t dimension;
} sizes[] = {
    {"get_image_width(image)", ~0u, 0},
    {"get_image_height(image)", SHAPE(2D) | SHAPE(2D_ARRAY) | SHAPE(3D), 1},
    {"get_image_depth(image)", SHAPE(3D), 2},
    {"get_image_array_size(image)", SHAPE(1D_ARRAY), 1},
    {"get_image_array_size(image)", SHAPE(2D_ARRAY), 2},
    {"get_image_dim(image).x", SHAPE(2D) | SHAPE(2D_ARRAY) | SHAPE(3D), 0},
    {"get_image_dim(image).y", SHAPE(2D) | SHAPE(2D_ARRAY) | SHAPE(3D), 1},
    {"get_image_dim(image).z", SHAPE(3D), 2},
};

/* OpenCL C 1.2 has no constants for the others. */
static bool has_order_constant(ChannelOrder order) {
    return order <= ORDER_LUMINANCE && order != ORDER_ABGR;
}

static void define_answers(Variant *variant, ImageShape shape) {
    Text *text = &variant->preamble;
    text_add(text, "#define ORDERS");
    for (ChannelOrder order = 0; order < ORDER_COUNT; order++)
        if (has_order_constant(order))
            text_printf(text, " \\\n    IS(CLK_%s, %u)", channel_order_names[order], order);
    text_add(text, "\n#define TYPES");
    for (ChannelType type = 0; type < CHANNEL_UNORM_INT_101010_2; type++)
        text_printf(text, " \\\n    IS(CLK_%s, %u)", channel_type_names[type], type);
    text_add(text, "\n#define SIZES");
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i].shapes >> shape & 1)
            text_printf(text, "%s \\\n    PUT(%s)", i ? "," : "", sizes[i].call);
    text_add(text, "\n");
}

static void add_variant(Plan *plan, Image image, ImageAccess access) {
    image.access = access;
    Variant *variant =
        plan_image(plan, access == ACCESS_READ_ONLY ? NULL : "written", (ImageVariant){.image = image});
    variant_define(variant, "ACCESS %s", access == ACCESS_READ_ONLY ? "read_only" : "write_only");
    define_answers(variant, image.shape);
}

static void add_format(Plan *plan, Image image) {
    ImageFormat format = image.format;
    bool is_plainest = format.order == ORDER_RGBA && format.type == CHANNEL_UNORM_INT8;
    bool varies_one =
        format.order == ORDER_RGBA || format.type == CHANNEL_UNORM_INT8 || image_format_is_packed(format);
    if (has_order_constant(format.order) && format.type != CHANNEL_UNORM_INT_101010_2 &&
        (image.shape == IMAGE_2D ? varies_one : is_plainest))
        add_variant(plan, image, ACCESS_READ_ONLY);
    if (is_plainest && image.shape == IMAGE_2D)
        add_variant(plan, image, ACCESS_WRITE_ONLY);
}

static void plan(Plan *plan) {
    static const ImageFormat common[] = {FORMAT(RGBA, UNORM_INT8)};
    plan_formats(plan, ACCESS_READ_ONLY, common, COUNT_OF(common), add_format);
}

static void make(Case *test, CaseContext *context) {
    Image image = variant_image(context, ((const ImageVariant *)context->variant->data)->image.access);
    const char **fields = case_alloc(test, 2 + COUNT_OF(sizes), sizeof(const char *));
    int32_t *answers = case_alloc(test, 2 + COUNT_OF(sizes), sizeof *answers);
    fields[0] = "the number of get_image_channel_order(image)";
    answers[0] = (int32_t)image.format.order;
    fields[1] = "the number of get_image_channel_data_type(image)";
    answers[1] = (int32_t)image.format.type;
    size_t count = 2;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i].shapes >> image.shape & 1) {
            fields[count] = sizes[i].call;
            answers[count++] = (int32_t)image.size[sizes[i].dimension];
        }
    Buffer *out = case_output(test, "answers", TYPE_INT, count), *asked = case_image(test, "image", image);
    case_launch(test, "ask_image", range_1d(1, 1), ARG_BUFFER(out), ARG_BUFFER(asked));
    expect_fields(case_expect_data(test, out, (Data){.kind = DATA_BYTES, .bytes = answers}), fields, count);
}

const Check image_queries = {
    .name = "image.queries",
    .description = "A kernel is told an image's size, number of layers, channel order and channel type.",
    .source = "image/queries.cl",
    .needs = FEATURE_IMAGES,
    .from = PROFILE_DEEP,
    .plan = plan,
    .make = make,
};

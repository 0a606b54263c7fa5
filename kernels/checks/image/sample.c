/* OpenCL promises exact addresses only for the nearest pixel at unnormalised coordinates, and gives no error
 * limit for other samplers. So other coordinates keep clear of the edges of pixels, and a filtered value may
 * be off by far more than hardware's eight-bit weights explain. */
#include <math.h>
#include <stdio.h>

#include "kernels/checks/image/variants.h"

enum { SAMPLES = 256, SUBDIVISIONS = 16 };
/* For pixels from 0 to 1. */
#define FILTER_TOLERANCE (1.0 / 32)

static Variant *add_sampler(Plan *plan, Image image, Sampler sampler, bool is_literal) {
    char prefix[48];
    snprintf(prefix, sizeof prefix, "%s%s%s", is_literal ? "literal-" : "",
             addressing_names[sampler.addressing], sampler.normalized ? "-normalised" : "");
    Variant *variant = plan_image(plan, prefix, (ImageVariant){.image = image, .sampler = sampler});
    variant->number = is_literal;
    /* This keeps them out of the programs that have literal samplers: see image.mixed_samplers. */
    variant->in_shard = !is_literal;
    if (is_literal)
        variant_define(variant, "SAMPLER CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | CLK_FILTER_%s",
                       sampler.normalized ? "TRUE" : "FALSE", addressing_names[sampler.addressing],
                       sampler.linear ? "LINEAR" : "NEAREST");
    /* An embedded device need not filter floating-point images. */
    if (sampler.linear && type_is_float(image_element_type(image.format)))
        variant->needs |= FEATURE_FULL_PROFILE;
    return variant;
}

static void add_samplers(Plan *plan, Image image, bool linear, bool is_literal) {
    for (Addressing addressing = 0; addressing < ADDRESSING_COUNT; addressing++)
        for (int normalized = addressing >= ADDRESS_REPEAT; normalized < 2; normalized++)
            add_sampler(plan, image, (Sampler){addressing, normalized, linear}, is_literal);
}

static void plan_filter(Plan *plan, const ImageFormat *formats, size_t count, bool linear) {
    Image common = {.shape = IMAGE_2D, .format = formats[0]};
    if (plan->profile == PROFILE_QUICK) {
        add_sampler(plan, common, (Sampler){linear ? ADDRESS_CLAMP_TO_EDGE : ADDRESS_REPEAT, !linear, linear},
                    false);
        return;
    }
    for (ImageShape shape = 0; shape < IMAGE_SHAPE_COUNT; shape++)
        for (size_t i = 0; shape != IMAGE_1D_BUFFER && i < count; i++)
            add_samplers(plan, (Image){.shape = shape, .format = formats[i]}, linear, false);
    add_samplers(plan, common, linear, true);
}

static void plan_nearest(Plan *plan) {
    static const ImageFormat formats[] = {FORMAT(RGBA, UNORM_INT8), FORMAT(RGBA, FLOAT),
                                          FORMAT(RGBA, SIGNED_INT16)};
    plan_filter(plan, formats, COUNT_OF(formats), false);
}

static void plan_linear(Plan *plan) {
    static const ImageFormat formats[] = {FORMAT(RGBA, UNORM_INT8), FORMAT(RGBA, FLOAT),
                                          FORMAT(RGBA, HALF_FLOAT)};
    plan_filter(plan, formats, COUNT_OF(formats), true);
}

/* The column, row or slice for any index, or BORDER. */
static size_t address(Addressing addressing, int64_t index, int64_t size) {
    int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
    if (addressing == ADDRESS_REPEAT)
        return (size_t)(folded % size);
    if (addressing == ADDRESS_MIRRORED_REPEAT)
        return (size_t)MIN(folded, 2 * size - 1 - folded);
    int64_t inside = MIN(MAX(index, 0), size - 1);
    return addressing == ADDRESS_CLAMP && inside != index ? BORDER : (size_t)inside;
}

/* A coordinate, with the two pixels around it and the weight of the second. */
typedef struct {
    double coordinate, weight;
    size_t pixels[2];
} Tap;

static int64_t draw_between(CaseContext *context, int64_t low, int64_t high) {
    return low + (int64_t)context_between(context, 0, (uint64_t)(high - low));
}

static Tap draw_tap(CaseContext *context, Sampler sampler, int64_t size) {
    int64_t reach = context_between(context, 0, 2) ? 1 : 2 * size + 1;
    int64_t index = sampler.addressing == ADDRESS_NONE ? draw_between(context, 0, size - 1 - sampler.linear)
                    : context_between(context, 0, 3)
                        ? draw_between(context, -reach, size - 1 + reach)
                        : draw_between(context, -1, 0) + size * draw_between(context, 0, 1);
    int64_t margin = sampler.linear       ? sampler.addressing == ADDRESS_NONE
                     : sampler.normalized ? SUBDIVISIONS / 4
                                          : 0;
    double fraction = (double)draw_between(context, margin, SUBDIVISIONS - MAX(margin, 1)) / SUBDIVISIONS;
    double position = (double)index + fraction + (sampler.linear ? 0.5 : 0);
    return (Tap){sampler.normalized ? position / (double)size : position,
                 sampler.linear ? fraction : 0,
                 {address(sampler.addressing, index, size), address(sampler.addressing, index + 1, size)}};
}

/* A layer is never normalised or filtered, and is rounded to the nearest that exists. */
static Tap draw_layer(CaseContext *context, int64_t layers) {
    int64_t index = draw_between(context, -1, layers);
    size_t layer = address(ADDRESS_CLAMP_TO_EDGE, index, layers);
    return (Tap){(double)index + (double)(8 * draw_between(context, -3, 3) + 1) / 64, 0, {layer, layer}};
}

/* Bit d of `corner` picks the second pixel in dimension d. */
static size_t corner_pixel(const Image *image, const Tap taps[3], unsigned corner) {
    size_t position[3];
    for (unsigned d = 0; d < 3; d++)
        if ((position[d] = taps[d].pixels[corner >> d & 1]) == BORDER)
            return BORDER;
    return pixel_number(image, position);
}

static double filtered(const Buffer *image, const Tap taps[3], unsigned component) {
    double sum = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        double weight = 1;
        for (unsigned d = 0; d < 3; d++)
            weight *= corner >> d & 1 ? taps[d].weight : 1 - taps[d].weight;
        if (weight > 0)
            sum += weight * pixels_value(image, corner_pixel(&image->image, taps, corner), component);
    }
    return sum;
}

/* What each component of each sample would be if the driver took the layer for a normalised coordinate. */
typedef struct {
    double values[SAMPLES][COMPONENTS], tolerance;
} Prediction;

static bool has_normalised_layer(const FaultModel *model, const Mismatch *mismatch) {
    const Prediction *prediction = model->context;
    Type type = mismatch->comparison->buffer->type;
    double actual = type == TYPE_FLOAT ? type_to_double(type, mismatch->actual)
                                       : (double)type_extend(type, mismatch->actual);
    double predicted = prediction->values[mismatch->item % SAMPLES][mismatch->field];
    return actual == predicted || fabs(actual - predicted) <= prediction->tolerance ||
           (isnan(actual) && isnan(predicted));
}

static void predict_normalised_layer(const Buffer *image, Tap taps[3], double values[COMPONENTS]) {
    unsigned last = image_dimensions(image->image.shape) - 1;
    int64_t layers = (int64_t)image->image.size[last];
    taps[last].pixels[0] =
        address(ADDRESS_CLAMP_TO_EDGE, llrint(taps[last].coordinate * (double)layers), layers);
    for (unsigned component = 0; component < COMPONENTS; component++)
        values[component] = filtered(image, taps, component);
}

static void add_sample(Case *test, CaseContext *context, const Buffer *image, Buffer *const coordinates[3],
                       Comparison *expected, size_t item, Prediction *prediction) {
    Sampler sampler = ((const ImageVariant *)context->variant->data)->sampler;
    unsigned dimensions = image_dimensions(image->image.shape);
    Tap taps[3] = {{0}};
    for (unsigned d = 0; d < dimensions; d++) {
        int64_t size = (int64_t)image->image.size[d];
        taps[d] = image_is_array(image->image.shape) && d + 1 == dimensions
                      ? draw_layer(context, size)
                      : draw_tap(context, sampler, size);
        buffer_set(coordinates[d], item, type_from_double(TYPE_FLOAT, taps[d].coordinate));
    }
    for (unsigned component = 0; component < COMPONENTS; component++) {
        size_t index = component * comparison_items(expected) + item;
        if (!sampler.linear) {
            pixels_expect_read(test, context, expected, index, image, corner_pixel(&image->image, taps, 0),
                               component);
            continue;
        }
        double value = filtered(image, taps, component);
        expect_between(test, expected, index, type_from_double(TYPE_FLOAT, value - FILTER_TOLERANCE),
                       type_from_double(TYPE_FLOAT, value + FILTER_TOLERANCE));
    }
    if (prediction)
        predict_normalised_layer(image, taps, prediction->values[item]);
}

static void repeat_samples(Buffer *const coordinates[3], const Comparison *expected) {
    size_t items = comparison_items(expected);
    const Data *bounds[] = {&expected->expected, &expected->upper, &expected->other_lower,
                            &expected->other_upper};
    for (unsigned d = 0; d < 3; d++)
        data_repeat(&coordinates[d]->initial, TYPE_FLOAT, 0, SAMPLES, items);
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        for (size_t field = 0; bounds[i]->kind == DATA_BYTES && field < COMPONENTS; field++)
            data_repeat(bounds[i], expected->buffer->type, field * items, SAMPLES, items);
}

static void make(Case *test, CaseContext *context) {
    Sampler sampler = ((const ImageVariant *)context->variant->data)->sampler;
    Buffer *image = case_image(test, "image", variant_image(context, ACCESS_READ_ONLY));
    pixels_randomise(image, context);
    for (size_t i = 0; sampler.linear && type_is_float(image->type) && i < image->count; i++)
        buffer_set(image, i, type_from_double(image->type, (double)context_between(context, 0, 1000) / 1000));

    /* Each compute unit has its own texture units. */
    uint64_t local = context_group_size(context, IMAGE_GROUP);
    uint64_t items = round_up(MAX(SAMPLES, context_group_count(context) * local), local);
    Comparison *expected = expect_colours(test, image, items);
    expected->block = 1;
    Buffer *coordinates[3];
    for (unsigned d = 0; d < 3; d++) {
        coordinates[d] = case_input(test, (const char *[]){"s", "t", "r"}[d], TYPE_FLOAT, items);
        expected->operands[d] = d < image_dimensions(image->image.shape) ? coordinates[d] : NULL;
    }
    Prediction *prediction = NULL;
    if (sampler.normalized && image_is_array(image->image.shape)) {
        prediction = case_alloc(test, 1, sizeof *prediction);
        prediction->tolerance = sampler.linear ? FILTER_TOLERANCE : 0x1p-22;
        case_model(test, (FaultModel){"normalised_layer",
                                      "an array's layer must not be taken for a normalised coordinate",
                                      has_normalised_layer, .context = prediction});
    }
    for (size_t item = 0; item < SAMPLES; item++)
        add_sample(test, context, image, coordinates, expected, item, prediction);
    repeat_samples(coordinates, expected);
    const Argument arguments[] = {ARG_BUFFER(expected->buffer), ARG_BUFFER(image),
                                  ARG_BUFFER(coordinates[0]),   ARG_BUFFER(coordinates[1]),
                                  ARG_BUFFER(coordinates[2]),   ARG_UINT(items),
                                  ARG_SAMPLER(sampler)};
    case_launch_with(test, "sample_pixels", range_1d(items, local), arguments,
                     COUNT_OF(arguments) - context->variant->number);
}

const Check image_nearest = {
    .name = "image.nearest",
    .description = "Samplers find the nearest pixel under each addressing mode, with and without normalised "
                   "coordinates, on every compute unit.",
    .source = "image/sample.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan_nearest,
    .make = make,
};

const Check image_linear = {
    .name = "image.linear",
    .description = "Linear filtering blends the right pixels under each addressing mode, on every compute "
                   "unit. OpenCL sets no error "
                   "limit for it, so a value from 0 to 1 may be off by 1/32.",
    .source = "image/sample.cl",
    .needs = FEATURE_IMAGES,
    .plan = plan_linear,
    .make = make,
};

/* The build option keeps the harness from joining this program with others. */
static void plan_mixed(Plan *plan) {
    Variant *variant = add_sampler(plan, (Image){.shape = IMAGE_2D, .format = FORMAT(RGBA, UNORM_INT8)},
                                   (Sampler){.addressing = ADDRESS_CLAMP}, false);
    text_add(&variant->preamble, "#include \"image/read.cl\"\n");
    variant->options = "-DMIXED_SAMPLERS";
}

const Check image_mixed_samplers = {
    .name = "image.mixed_samplers",
    .description = "A kernel that takes its sampler as an argument works in one program with a kernel whose "
                   "sampler is a constant.",
    .source = "image/sample.cl",
    .needs = FEATURE_IMAGES,
    .from = PROFILE_DEEP,
    .plan = plan_mixed,
    .make = make,
};

#include "kernels/checks/image/pixels.h"

#include <math.h>
#include <string.h>

const char *const component_names[COMPONENTS] = {"red", "green", "blue", "alpha"};

/* Where a component lies in a pixel. `bits` is 0 if the format lacks it. */
typedef struct {
    size_t element;
    unsigned shift, bits;
} Channel;

static Channel channel_of(ImageFormat format, unsigned component) {
    static const Channel packed[][COMPONENTS] = {
        {{0, 11, 5}, {0, 5, 6}, {0, 0, 5}},
        {{0, 10, 5}, {0, 5, 5}, {0, 0, 5}},
        {{0, 20, 10}, {0, 10, 10}, {0, 0, 10}},
        {{0, 22, 10}, {0, 12, 10}, {0, 2, 10}, {0, 0, 2}},
    };
    if (image_format_is_packed(format))
        return packed[format.type - CHANNEL_UNORM_SHORT_565][component];
    const char *channels = image_format_channels(format);
    const char *place = strpbrk(channels, (const char *[]){"ril", "gil", "bil", "ai"}[component]);
    return place ? (Channel){(size_t)(place - channels), 0, type_bits(image_element_type(format))}
                 : (Channel){0};
}

bool pixels_have(ImageFormat format, unsigned component) {
    return channel_of(format, component).bits != 0;
}

static bool is_srgb(ImageFormat format, unsigned component) {
    return format.order >= ORDER_SRGB && component != ALPHA;
}

static double from_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double to_srgb(double value) {
    return value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

/* The integer that stands for 1.0. */
static double scale_of(ImageFormat format, Channel channel) {
    return ldexp(1, (int)channel.bits - type_is_signed(image_element_type(format))) - 1;
}

static uint64_t draw_bits(CaseContext *context, Type type) {
    uint64_t infinity = type_is_float(type) ? type_from_double(type, INFINITY) : 2,
             sign = type_mask(type) / 2 + 1;
    const uint64_t special[] = {0, 1, sign - 1, sign, sign + 1, type_mask(type), infinity, infinity - 1};
    return context_between(context, 0, 3) ? context_random(context) & type_mask(type)
                                          : context_pick(context, special);
}

void pixels_randomise(Buffer *image, CaseContext *context) {
    for (size_t i = 0; i < image->count; i++)
        buffer_set(image, i, draw_bits(context, image->type));
}

static uint64_t channel_bits(const Buffer *image, size_t pixel, Channel channel) {
    uint64_t element = buffer_get(image, pixel * image_pixel_elements(image->image.format) + channel.element);
    return element >> channel.shift & UINT64_MAX >> (64 - channel.bits);
}

/* The value that every device must give exactly for a component that no pixel holds. */
static unsigned constant_value(ImageFormat format, size_t pixel, unsigned component) {
    bool has_clear_border =
        pixels_have(format, ALPHA) || format.order == ORDER_RGBX || format.order == ORDER_SRGBX;
    return component == ALPHA && !(pixel == BORDER && has_clear_border);
}

double pixels_value(const Buffer *image, size_t pixel, unsigned component) {
    ImageFormat format = image->image.format;
    Channel channel = channel_of(format, component);
    if (pixel == BORDER || !channel.bits)
        return constant_value(format, pixel, component);
    uint64_t bits = channel_bits(image, pixel, channel);
    if (type_is_float(image->type))
        return type_to_double(image->type, bits);
    if (image_colour_type(format) != TYPE_FLOAT)
        return (double)type_extend(image->type, bits);
    double value = fmax(-1, (double)type_extend(image->type, bits) / scale_of(format, channel));
    return is_srgb(format, component) ? from_srgb(value) : value;
}

static uint64_t float_bits(double value) {
    return type_from_double(TYPE_FLOAT, value);
}

/* Expects a float from `low` to `high`. */
static void expect_floats(Case *test, Comparison *comparison, size_t index, double low, double high) {
    float lowest = (float)low, highest = (float)high;
    lowest = lowest < low ? nextafterf(lowest, INFINITY) : lowest;
    highest = highest > high ? nextafterf(highest, -INFINITY) : highest;
    expect_between(test, comparison, index, float_bits(lowest), float_bits(highest));
}

static void allow_flushing(Case *test, Comparison *comparison, size_t index, double value) {
    Type type = comparison->buffer->type;
    if (fabs(value) < (type == TYPE_HALF ? 0x1p-14 : 0x1p-126) && value != 0)
        expect_or_between(test, comparison, index, type_from_double(type, -0.0), 0);
}

void pixels_expect_read(Case *test, const CaseContext *context, Comparison *comparison, size_t index,
                        const Buffer *image, size_t pixel, unsigned component) {
    ImageFormat format = image->image.format;
    Channel channel = channel_of(format, component);
    double value = pixels_value(image, pixel, component);
    bool is_constant = pixel == BORDER || !channel.bits;
    if (image_colour_type(format) != TYPE_FLOAT) {
        expect_value(comparison, index, (uint64_t)(int64_t)value);
        return;
    }
    if (is_constant || type_is_float(image->type)) {
        expect_between(test, comparison, index, float_bits(value), float_bits(value));
        allow_flushing(test, comparison, index, value);
    } else if (is_srgb(format, component)) {
        expect_floats(test, comparison, index, from_srgb(to_srgb(value) - 0.5 / 255),
                      from_srgb(to_srgb(value) + 0.5 / 255));
    } else if (channel.bits < 8) {
        /* The specification has no bound for these, so the value need only be nearest to its own step. */
        double half_step = 0.5 / scale_of(format, channel);
        expect_floats(test, comparison, index, value - half_step, value + half_step);
    } else {
        double ulps = context->device->limits.features & FEATURE_FULL_PROFILE ? 1.5 : 3;
        double error = value == 0 || fabs(value) == 1 ? 0 : ldexp(ulps, ilogb(value) - 23);
        expect_floats(test, comparison, index, value - error, value + error);
    }
}

static double draw_fraction(CaseContext *context) {
    return ldexp((double)context_between(context, 0, 1 << 24), -24);
}

static double draw_normalised(CaseContext *context, ImageFormat format, Channel channel, bool beyond) {
    static const double special[] = {0, 1, -1, -0.0, 1.001, -1.001, 3, -3, 1e10, -1e10, INFINITY, -INFINITY};
    bool is_signed = type_is_signed(image_element_type(format));
    /* A packed pixel is compared as a whole, so each component is one that every rounding takes to one step.
     */
    if (image_format_is_packed(format) && channel.bits)
        return fmin(1, ((double)context_between(context, 0, (1u << channel.bits) - 1) + 0.25) /
                           scale_of(format, channel));
    if (context_between(context, 0, 5))
        return is_signed ? 2 * draw_fraction(context) - 1 : draw_fraction(context);
    return special[context_between(context, 0, beyond ? COUNT_OF(special) - 1 : 1u + is_signed)];
}

static uint32_t draw_component(CaseContext *context, ImageFormat format, unsigned component, bool beyond) {
    Type type = image_element_type(format), colour_type = image_colour_type(format);
    if (type == TYPE_HALF && (!beyond || context_between(context, 0, 3)))
        return (uint32_t)float_bits(
            ldexp(2 * draw_fraction(context) - 1, (int)context_between(context, 0, 35) - 20));
    if (type_is_float(type) || (colour_type != TYPE_FLOAT && beyond && context_between(context, 0, 2) == 0))
        return (uint32_t)draw_bits(context, colour_type);
    if (colour_type == TYPE_FLOAT)
        return (uint32_t)float_bits(draw_normalised(context, format, channel_of(format, component), beyond));
    return (uint32_t)type_extend(type, draw_bits(context, type));
}

void pixels_draw_colour(CaseContext *context, ImageFormat format, bool beyond, uint32_t colour[COMPONENTS]) {
    for (unsigned component = 0; component < COMPONENTS; component++) {
        /* Nothing says which of the components that share a channel is stored. */
        bool is_shared =
            component && pixels_have(format, component) && strpbrk(image_format_channels(format), "il");
        colour[component] = is_shared ? colour[0] : draw_component(context, format, component, beyond);
    }
}

static bool is_truncated(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    const Buffer *image = mismatch->comparison->buffer;
    if (image->kind != BUFFER_IMAGE)
        return false;
    float value =
        (float)type_to_double(TYPE_FLOAT, buffer_get(mismatch->comparison->operands[0], mismatch->index));
    return (float)type_extend(image->type, mismatch->actual) ==
           truncf(value * (float)type_highest(image->type));
}

Comparison *pixels_expect_image(Case *test, const Buffer *image) {
    Comparison *comparison = case_expect(test, image);
    ChannelType type = image->image.format.type;
    comparison->ignored_bits = type == CHANNEL_UNORM_SHORT_555    ? 0x8000
                               : type == CHANNEL_UNORM_INT_101010 ? 0xc0000000
                                                                  : 0;
    /* So that a message can show which value was to be stored. */
    if (!image_format_is_packed(image->image.format)) {
        Buffer *given = case_input(test, "value", image_colour_type(image->image.format), image->count);
        given->on_host = true;
        comparison->operands[0] = given;
    }
    if (type <= CHANNEL_UNORM_INT16)
        case_model(test, (FaultModel){"truncated_colour",
                                      "the value was rounded towards zero, and may be off by only 0.6",
                                      .explains = is_truncated});
    return comparison;
}

/* A half is rounded to nearest or towards zero. */
static void expect_stored_float(Case *test, Comparison *comparison, size_t index, double value) {
    Type type = comparison->buffer->type;
    uint64_t nearest = type_from_double(type, value);
    uint64_t truncated = nearest - (fabs(type_to_double(type, nearest)) > fabs(value));
    expect_between(test, comparison, index, signbit(value) ? nearest : truncated,
                   signbit(value) ? truncated : nearest);
    allow_flushing(test, comparison, index, value);
}

static void expect_stored_normalised(Case *test, const CaseContext *context, Comparison *comparison,
                                     size_t index, double scaled) {
    Type type = comparison->buffer->type;
    double error = context->device->limits.features & FEATURE_FULL_PROFILE ? 0.6 : 1;
    double top = (double)type_highest(type), bottom = (double)type_extend(type, type_lowest(type));
    /* Both of the two lowest signed values stand for -1. */
    double low = fmin(fmax(ceil(scaled - error), bottom), top);
    double high = fmin(fmax(floor(scaled + error), bottom + type_is_signed(type)), top);
    expect_between(test, comparison, index, (uint64_t)(int64_t)low, (uint64_t)(int64_t)high);
}

static uint64_t saturated(Type type, Type from, uint32_t bits) {
    int64_t value = type_extend(from, bits);
    return (uint64_t)MIN(MAX(value, type_extend(type, type_lowest(type))), (int64_t)type_highest(type));
}

void pixels_expect_stored(Case *test, const CaseContext *context, Comparison *comparison, size_t pixel,
                          const uint32_t colour[COMPONENTS]) {
    const Buffer *image = comparison->buffer;
    ImageFormat format = image->image.format;
    size_t first = pixel * image_pixel_elements(format);
    uint64_t packed = 0;
    for (unsigned component = 0; component < COMPONENTS; component++) {
        Channel channel = channel_of(format, component);
        if (!channel.bits)
            continue;
        size_t index = first + channel.element;
        double value = type_to_double(TYPE_FLOAT, colour[component]);
        if (image_format_is_packed(format)) {
            packed |= (uint64_t)(value * scale_of(format, channel)) << channel.shift;
            expect_value(comparison, index, packed);
            continue;
        }
        type_store(comparison->operands[0]->type, comparison->operands[0]->initial.bytes, index,
                   colour[component]);
        if (image_colour_type(format) != TYPE_FLOAT)
            expect_value(comparison, index,
                         saturated(image->type, image_colour_type(format), colour[component]));
        else if (type_is_float(image->type))
            expect_stored_float(test, comparison, index, value);
        else
            expect_stored_normalised(test, context, comparison, index,
                                     (is_srgb(format, component) ? to_srgb(value) : value) *
                                         scale_of(format, channel));
    }
    if (format.order == ORDER_SRGBX)
        expect_anything(test, comparison, first + ALPHA);
}

/* The rules for pixels, on values worked out from the specification. No driver in CI has the packed or sRGB
 * formats. */
#include "tests/unit/unit.h"

#include <math.h>

#include "kernels/checks/image/variants.h"
#include "kernels/harness/compare.h"

static const Device device = {.limits.features = FEATURE_FULL_PROFILE};
static const CaseContext context = {.device = &device};

static bool passes(const Case *test, const Comparison *comparison, size_t index, uint64_t bits) {
    uint64_t element = 0;
    type_store(comparison->buffer->type, &element, 0, bits);
    Result result = result_new("", NULL);
    Comparer *comparer = compare_open(test);
    compare_elements(comparer, comparison, index, 1, &element);
    compare_close(comparer, &result);
    bool passed = result.outcome == OUTCOME_PASS;
    result_clear(&result);
    return passed;
}

static Buffer *one_pixel(Case *test, ImageFormat format, ImageAccess access) {
    return case_image(test, "image", (Image){IMAGE_2D, format, access, .size = {1, 1, 1}});
}

TEST(a_read_may_give_only_what_the_specification_allows) {
    static const struct {
        ImageFormat format;
        uint32_t first_element;
        unsigned component;
        size_t pixel;
        double right, wrong;
    } reads[] = {
        {FORMAT(R, UNORM_INT8), 255, 0, 0, 1, 0x1.fffffep-1},
        {FORMAT(R, UNORM_INT8), 51, 0, 0, 0x1.99999cp-3, 0x1.99999ep-3},
        {FORMAT(R, SNORM_INT8), 0x80, 0, 0, -1, -128.0 / 127},
        {FORMAT(R, FLOAT), 1, 0, 0, 0, 0x1p-148},
        {FORMAT(R, HALF_FLOAT), 1, 0, 0, 0x1p-24, 0},
        {FORMAT(ARGB, UNORM_INT8), 255, ALPHA, 0, 1, 0},
        {FORMAT(LUMINANCE, UNORM_INT8), 0, ALPHA, 0, 1, 0},
        {FORMAT(INTENSITY, UNORM_INT8), 0, ALPHA, 0, 0, 1},
        {FORMAT(SRGBA, UNORM_INT8), 128, 0, 0, 0.2158605, 0.218},
        {FORMAT(RGB, UNORM_SHORT_565), 0x07e0, 1, 0, 1, 62.0 / 63},
        {FORMAT(RGB, UNORM_SHORT_555), 0x8000, 0, 0, 0, 1.0 / 31},
        {FORMAT(RGB, UNORM_INT_101010), 0x3ff00000, 0, 0, 1, 0},
        {FORMAT(RGBA, UNORM_INT_101010_2), 2, ALPHA, 0, 2.0 / 3, 1},
        {FORMAT(RGB, UNORM_SHORT_565), 0, ALPHA, BORDER, 1, 0},
        {FORMAT(RGBX, UNORM_SHORT_565), 0, ALPHA, BORDER, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        Case *test = case_new("", "");
        Buffer *image = one_pixel(test, reads[i].format, ACCESS_READ_ONLY);
        buffer_set(image, 0, reads[i].first_element);
        Comparison *expected = case_expect(test, case_output(test, "colour", TYPE_FLOAT, 1));
        pixels_expect_read(test, &context, expected, 0, image, reads[i].pixel, reads[i].component);
        if (!passes(test, expected, 0, type_from_double(TYPE_FLOAT, reads[i].right)) ||
            passes(test, expected, 0, type_from_double(TYPE_FLOAT, reads[i].wrong)))
            fail_msg("read %zu", i);
        case_free(test);
    }
}

TEST(a_write_may_store_only_what_the_specification_allows) {
    static const struct {
        ImageFormat format;
        double red;
        uint32_t right, also_right, wrong;
    } writes[] = {
        {FORMAT(R, SNORM_INT8), 20.9 / 127, 21, 21, 20},
        {FORMAT(R, UNORM_INT8), 20.45 / 255, 20, 21, 22},
        {FORMAT(R, SNORM_INT8), -INFINITY, 0x80, 0x81, 0x82},
        {FORMAT(R, UNORM_INT16), 3, 0xffff, 0xffff, 0xfffe},
        {FORMAT(R, HALF_FLOAT), -1.0009, 0xbc00, 0xbc01, 0xbc02},
        {FORMAT(R, HALF_FLOAT), 1e6, 0x7bff, 0x7c00, 0x7bfe},
        {FORMAT(R, HALF_FLOAT), 0x1p-20, 0x10, 0, 0x11},
        {FORMAT(SRGBA, UNORM_INT8), 0.2158605, 128, 128, 129},
        {FORMAT(RGB, UNORM_SHORT_565), 1, 0xf800, 0xf800, 0x7800},
        {FORMAT(RGB, UNORM_SHORT_555), 1, 0x7c00, 0xfc00, 0x7c01},
        {FORMAT(RGB, UNORM_INT_101010), 5.25 / 1023, 0x00500000, 0x80500000, 0x00600000},
    };
    for (size_t i = 0; i < COUNT_OF(writes); i++) {
        Case *test = case_new("", "");
        Comparison *expected =
            pixels_expect_image(test, one_pixel(test, writes[i].format, ACCESS_WRITE_ONLY));
        pixels_expect_stored(
            test, &context, expected, 0,
            (const uint32_t[COMPONENTS]){(uint32_t)type_from_double(TYPE_FLOAT, writes[i].red)});
        if (!passes(test, expected, 0, writes[i].right) || !passes(test, expected, 0, writes[i].also_right) ||
            passes(test, expected, 0, writes[i].wrong))
            fail_msg("write %zu", i);
        case_free(test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_may_give_only_what_the_specification_allows),
        cmocka_unit_test(a_write_may_store_only_what_the_specification_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "kernels/checks/collective/group_shape.h"

static const struct {
    const char *name;
    unsigned dimensions;
    uint64_t local[3];
} shapes[SHAPE_COUNT] = {
    [SHAPE_96] = {"96", 1, {96, 1, 1}},      [SHAPE_256] = {"256", 1, {256, 1, 1}},
    [SHAPE_32X3] = {"32x3", 2, {32, 3, 1}},  [SHAPE_4X2X8] = {"4x2x8", 3, {4, 2, 8}},
    [SHAPE_1] = {"1", 1, {1, 1, 1}},         [SHAPE_7] = {"7", 1, {7, 1, 1}},
    [SHAPE_41] = {"41", 1, {41, 1, 1}},      [SHAPE_5X7] = {"5x7", 2, {5, 7, 1}},
    [SHAPE_3X5X3] = {"3x5x3", 3, {3, 5, 3}},
};

const char *group_shape_name(GroupShape shape) {
    return shapes[shape].name;
}

unsigned group_shape_dimensions(GroupShape shape) {
    return shapes[shape].dimensions;
}

Range group_shape_range(const CaseContext *context, GroupShape shape, uint64_t groups) {
    const uint64_t *local = shapes[shape].local;
    Range range = {.dimensions = shapes[shape].dimensions, .local = {local[0], local[1], local[2]}};
    context_fit_group(context, range.local);
    for (size_t d = 0; d < 3; d++)
        range.global[d] = range.local[d] * (d ? 1 : groups);
    return range;
}

size_t sub_group_size_from(CaseContext *context, Case *calibration, Buffer *reported) {
    uint32_t size = 0;
    int64_t ns;
    reported->kept = &size;
    expect_between(calibration, case_expect(calibration, reported), 0, 1,
                   context->device->limits.max_group_size);
    if (!context->calibrate(context, calibration, &ns))
        return 0;
    context->record_input(context, &size, sizeof size);
    return size;
}

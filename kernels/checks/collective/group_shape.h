/* The local sizes in which collective functions are tried. */
#pragma once

#include "kernels/harness/check.h"

typedef enum {
    /* Whole warps of 32 items: */
    SHAPE_96,
    SHAPE_256,
    SHAPE_32X3,
    SHAPE_4X2X8,
    /* Others: */
    SHAPE_1,
    SHAPE_7,
    SHAPE_41,
    SHAPE_5X7,
    SHAPE_3X5X3,
    SHAPE_COUNT,
} GroupShape;

/* "5x7". */
const char *group_shape_name(GroupShape shape);
unsigned group_shape_dimensions(GroupShape shape);
/* Groups side by side in the first dimension, shrunk to what the device allows. */
Range group_shape_range(const CaseContext *context, GroupShape shape, uint64_t groups);

/* Runs a calibration case that stores get_max_sub_group_size() in the one uint of `reported`. Returns that
 * size, or 0 if the case failed. */
size_t sub_group_size_from(CaseContext *context, Case *calibration, Buffer *reported);

#include <math.h>

#include "kernels/harness/check.h"

enum { DOT, LENGTH, DISTANCE, FIRST_UNIT, LAST_UNIT, CROSS, FIELD_COUNT = CROSS + 3 };
enum { LARGEST = 20, PADDED = 4 };
/* In epsilons of the result, or of the largest product for dot and cross: above every limit in the
 * specification. */
enum { TOLERANCE = 16 };

static void plan(Plan *plan) {
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++)
        for (unsigned width = 2; width <= PADDED; width++) {
            if (plan->profile == PROFILE_QUICK && (type != TYPE_FLOAT || width == 2))
                continue;
            Variant *variant = plan_variant(plan, "%s%u", type_name(type), width);
            variant_define(variant, "T %s", type_name(type));
            variant_define(variant, "V %s", variant->name);
            variant_define(variant, "WIDTH %u", width);
            variant_define(variant, "PART %.*s", (int)width, "xyzw");
            variant_define(variant, "LAST s%u", width - 1);
            variant->type = type;
            variant->number = width;
            variant->needs = type == TYPE_DOUBLE ? FEATURE_FP64 : 0;
        }
}

static void work_out(double results[FIELD_COUNT], const double *a, const double *b, unsigned width) {
    double dot = 0, square = 0, gap = 0;
    for (unsigned i = 0; i < width; i++) {
        dot += a[i] * b[i];
        square += a[i] * a[i];
        gap += (a[i] - b[i]) * (a[i] - b[i]);
    }
    results[DOT] = dot;
    results[LENGTH] = sqrt(square);
    results[DISTANCE] = sqrt(gap);
    results[FIRST_UNIT] = a[0] / sqrt(square);
    results[LAST_UNIT] = a[width - 1] / sqrt(square);
    for (unsigned i = 0; i < 3; i++)
        results[CROSS + i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void make(Case *test, CaseContext *context) {
    static const char *const fields[FIELD_COUNT] = {"dot(a, b)",
                                                    "length(a)",
                                                    "distance(a, b)",
                                                    "the first of normalize(a)",
                                                    "the last of normalize(a)",
                                                    "cross(a, b).x",
                                                    "cross(a, b).y",
                                                    "cross(a, b).z"};
    Type type = context->variant->type;
    unsigned width = context->variant->number, field_count = width > 2 ? FIELD_COUNT : CROSS;
    uint64_t local = context_group_size(context, 32), items = context_group_count(context) * local;
    Buffer *in = case_input(test, "in", type, 2 * PADDED * items),
           *out = case_output(test, "results", type, field_count * items);
    case_launch(test, "geometry", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(in));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, field_count);

    double tolerance = TOLERANCE * (type == TYPE_FLOAT ? 0x1p-23 : 0x1p-52);
    for (uint64_t item = 0; item < items; item++) {
        double pair[2 * PADDED], results[FIELD_COUNT];
        for (size_t i = 0; i < COUNT_OF(pair); i++) {
            /* The first vector is odd and the second even, so that no length or distance is 0. */
            pair[i] = 2 * (double)context_between(context, 0, LARGEST - 1) - LARGEST + (i < PADDED);
            buffer_set(in, item * COUNT_OF(pair) + i, type_from_double(type, pair[i]));
        }
        work_out(results, pair, pair + PADDED, width);
        for (size_t field = 0; field < field_count; field++) {
            double slack =
                tolerance * (field == DOT || field >= CROSS ? LARGEST * LARGEST : fabs(results[field]));
            expect_between(test, expected, field * items + item,
                           type_from_double(type, results[field] - slack),
                           type_from_double(type, results[field] + slack));
        }
    }
}

const Check arithmetic_geometry = {
    .name = "arithmetic.geometry",
    .description = "dot, cross, length, distance and normalize are right for vectors of small whole numbers.",
    .source = "arithmetic/float/geometry.cl",
    .needs = FEATURE_FULL_PROFILE,
    .plan = plan,
    .make = make,
};

/* Launches of shapes that drivers treat as special cases. */
#include "kernels/checks/indexing/work_items.h"

typedef struct {
    const char *name;
    unsigned dimensions;
    uint64_t groups[3], local[3];
    bool in_quick;
} LaunchShape;

#define LARGEST UINT64_MAX

static const LaunchShape odd_shapes[] = {
    {"one-item", 3, {1, 1, 1}, {1, 1, 1}, true},
    {"groups-of-one", 3, {13, 1, 31}, {1, 1, 1}, true},
    {"primes", 2, {17, 19, 1}, {11, 13, 1}, true},
    {"largest-group", 1, {3, 1, 1}, {LARGEST, 1, 1}, true},
    {"largest-group-in-y", 2, {2, 3, 1}, {1, LARGEST, 1}, true},
    {"largest-group-in-z", 3, {2, 1, 3}, {1, 1, LARGEST}, true},
    {"one-past-a-warp", 1, {271, 1, 1}, {33, 1, 1}, false},
    {"one-short-of-256", 1, {271, 1, 1}, {255, 1, 1}, false},
    {"one-group", 3, {1, 1, 1}, {7, 6, 5}, false},
    {0},
};

/* Much hardware counts groups in 16 bits in some dimensions, and its driver must split the launch. */
static const LaunchShape long_shapes[] = {
    {"x", 1, {65539, 1, 1}, {1, 1, 1}, true},
    {"y", 2, {1, 65539, 1}, {1, 1, 1}, true},
    {"z", 3, {1, 1, 65539}, {1, 1, 1}, true},
    {"y-groups-of-3", 2, {1, 131075, 1}, {1, 3, 1}, false},
    {"z-groups-of-2", 3, {2, 1, 65537}, {1, 1, 2}, false},
    {0},
};

static void plan_shapes(Plan *plan, const LaunchShape *shape) {
    for (; shape->name; shape++)
        if (shape->in_quick || plan->profile != PROFILE_QUICK)
            plan_variant(plan, "%s", shape->name)->data = shape;
}

static void plan_odd(Plan *plan) {
    plan_shapes(plan, odd_shapes);
}

static void plan_long(Plan *plan) {
    plan_shapes(plan, long_shapes);
}

static Range range_of(const CaseContext *context) {
    const LaunchShape *shape = context->variant->data;
    Range range = {.dimensions = shape->dimensions,
                   .local = {shape->local[0], shape->local[1], shape->local[2]}};
    context_fit_group(context, range.local);
    for (size_t d = 0; d < 3; d++)
        range.global[d] = shape->groups[d] * range.local[d];
    return range;
}

static void make(Case *test, CaseContext *context) {
    work_items_make(test, context, range_of(context));
}

static void make_with_offset(Case *test, CaseContext *context) {
    Range range = range_of(context);
    for (unsigned d = 0; d < range.dimensions; d++)
        range.offset[d] = 65521 + 1000 * d;
    work_items_make(test, context, range);
}

static void plan_lone_offset(Plan *plan) {
    for (unsigned dimensions = 2; dimensions <= 3; dimensions++)
        for (unsigned moved = 0; moved < dimensions; moved++)
            plan_variant(plan, "%ud-%c", dimensions, "xyz"[moved])->number = 3 * dimensions + moved;
}

static void make_lone_offset(Case *test, CaseContext *context) {
    unsigned dimensions = context->variant->number / 3;
    Range range = {.dimensions = dimensions, .global = {7, 6, dimensions == 3 ? 5 : 1}, .local = {1, 1, 1}};
    range.offset[context->variant->number % 3] = context_between(context, 1, 100000);
    work_items_make(test, context, range);
}

const Check indexing_odd_sizes = {
    .name = "indexing.odd_sizes",
    .description =
        "Ids and sizes are right for a single item, groups of one, prime sizes and the largest group.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan_odd,
    .make = make,
};

const Check indexing_many_groups = {
    .name = "indexing.many_groups",
    .description = "Ids and sizes are right with more than 65,535 groups in each dimension.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan_long,
    .make = make,
};

const Check offset_many_groups = {
    .name = "offset.many_groups",
    .description = "An offset holds through a launch of more than 65,535 groups in any dimension, which some "
                   "drivers split into several with offsets of their own.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan_long,
    .make = make_with_offset,
};

const Check offset_one_dimension = {
    .name = "offset.one_dimension",
    .description = "An offset in just one dimension of a 2- or 3-D launch moves that one and no other.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan_lone_offset,
    .make = make_lone_offset,
};

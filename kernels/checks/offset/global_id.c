#include "kernels/checks/indexing/work_items.h"

static const bool driver_chooses = true;

static void plan(Plan *plan) {
    work_items_plan(plan, "", NULL);
    work_items_plan(plan, "-driver-local-size", &driver_chooses);
}

static void make(Case *test, CaseContext *context) {
    unsigned dimensions = context->variant->number;
    Range range = context->variant->data ? work_items_driver_range(context, dimensions)
                                         : work_items_explicit_range(context, dimensions);
    /* Small offsets overlap the unmoved range and large ones do not. Ids from 2^31 on have their
     * own check. */
    static const uint64_t largest[] = {7, 1000, 1 << 17, 1 << 30};
    for (unsigned d = 0; d < dimensions; d++)
        range.offset[d] = context_between(context, 1, context_pick(context, largest));
    work_items_make(test, context, range);
}

const Check offset_global_id = {
    .name = "offset.global_id",
    .description =
        "A random offset in each of up to three dimensions moves get_global_id and nothing else, and "
        "get_global_offset returns it. Every moved id is visited exactly once.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan,
    .make = make,
};

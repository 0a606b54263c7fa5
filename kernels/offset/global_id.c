#include "kernels/indexing/work_items.h"

static const bool driver_chooses = true;

static void plan(Plan *plan) {
    work_items_plan(plan, "", NULL);
    work_items_plan(plan, "-driver-local-size", &driver_chooses);
}

static void make(Case *test, Maker *maker) {
    unsigned dimensions = maker->variant->number;
    Range range = maker->variant->data ? work_items_driver_range(maker, dimensions)
                                       : work_items_explicit_range(maker, dimensions);
    /* Small offsets overlap the unmoved range and large ones do not. Ids from 2^31 on have their own check.
     */
    static const uint64_t largest[] = {7, 1000, 1 << 17, 1 << 30};
    for (unsigned d = 0; d < dimensions; d++)
        range.offset[d] = maker_between(maker, 1, maker_pick(maker, largest));
    work_items_make(test, maker, range);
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

#include "kernels/checks/indexing/work_items.h"

static void plan(Plan *plan) {
    work_items_plan(plan, "", NULL);
}

static void make_explicit(Case *test, CaseContext *context) {
    work_items_make(test, context, work_items_explicit_range(context, context->variant->number));
}

static void make_driver_chosen(Case *test, CaseContext *context) {
    work_items_make(test, context, work_items_driver_range(context, context->variant->number));
}

const Check indexing_ids = {
    .name = "indexing.ids",
    .description = "Every work-item of a random 1-, 2- or 3-D launch runs exactly once, and sees the right "
                   "global, local and group ids and sizes.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan,
    .make = make_explicit,
};

const Check indexing_driver_local_size = {
    .name = "indexing.driver_local_size",
    .description =
        "When the driver chooses the local size, every work-item still runs exactly once, all agree "
        "on that size, and their ids and sizes fit it.",
    .source = WORK_ITEMS_SOURCE,
    .plan = plan,
    .make = make_driver_chosen,
};

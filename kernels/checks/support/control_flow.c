#include "kernels/checks/support/control_flow.h"

/* The usual size is more than one warp or wavefront, and no multiple of a CPU's widest vector. */
enum { USUAL_SIZE = 72, SMALL_SIZE = 24 };

static Variant *add_variant(Plan *plan, const char *name, unsigned axis) {
    Variant *variant = plan_variant(plan, "%s", name);
    variant_define(variant, "GROUP ((int)get_local_size(AXIS))");
    variant_define(variant, "AXIS %u", axis);
    variant_define(variant, "GROUP_ARRAY(name) local uint name[%d]", USUAL_SIZE);
    variant->number = axis;
    return variant;
}

void control_flow_plan(Plan *plan) {
    add_variant(plan, "row", 0);
    if (plan->profile == PROFILE_QUICK)
        return;
    /* A CPU's driver drops its innermost loop over items when a group is one item wide. */
    add_variant(plan, "column", 1);
    add_variant(plan, "unoptimised", 0)->options = "-cl-opt-disable";
}

static uint64_t largest_group(const CaseContext *context) {
    return MIN(context->group_limit, context->device->limits.max_item_sizes[context->variant->number]);
}

int control_flow_group_size(const CaseContext *context) {
    return largest_group(context) < USUAL_SIZE ? SMALL_SIZE : USUAL_SIZE;
}

void control_flow_make(Case *test, CaseContext *context, const char *name, HostKernel *function,
                       const LaunchArguments *settings, size_t setting_count) {
    unsigned axis = context->variant->number;
    size_t size = control_flow_group_size(context), items = CONTROL_FLOW_GROUPS * size;
    if (largest_group(context) < size) {
        case_skip(test, "the device allows no group of %zu items", size);
        return;
    }
    Range range = {.dimensions = axis + 1, .global = {1, 1, 1}, .local = {1, 1, 1}};
    range.global[axis] = items;
    range.local[axis] = size;
    Buffer *in = case_input(test, "in", TYPE_UINT, items);
    for (size_t item = 0; item < items; item++)
        buffer_set(in, item, random_mix(item + 1));

    for (const LaunchArguments *setting = settings; setting < settings + setting_count; setting++) {
        Buffer *out = case_output(test, case_text(test, "%s(%d, %d)", name, setting->a, setting->b),
                                  TYPE_UINT, 2 * items);
        case_launch(test, name, range, ARG_BUFFER(out), ARG_BUFFER(in), ARG_UINT(setting->a),
                    ARG_UINT(setting->b));
        HostLaunch launch = {name,       function,          CONTROL_FLOW_GROUPS, size,
                             out->count, in->initial.bytes, setting->a,          setting->b};
        host_run(&launch, case_expect(test, out)->expected.bytes);
    }
}

/* Checks of one pattern of control flow that compilers get wrong. Each has fixed inputs and the same launch
 * on nearly every device, so a known miscompilation always gives the same output.
 *
 * The kernel's parameters are those of HostKernel. `in` has a word for each item, and `out` has two: the
 * results, then marks. The kernel may use GROUP (the local size), AXIS (the dimension along which the group
 * lies) and GROUP_ARRAY(name), which declares one local array with a uint for each item. */
#pragma once

#include "kernels/checks/support/host_run.h"
#include "kernels/harness/check.h"

/* The arguments of one launch. The compiler cannot know them, so it must keep every path. */
typedef struct {
    int a, b;
} LaunchArguments;

enum { CONTROL_FLOW_GROUPS = 3 };

void control_flow_plan(Plan *plan);
/* One of two fixed sizes: the smaller is for devices that do not allow the usual one. */
int control_flow_group_size(const CaseContext *context);
void control_flow_make(Case *test, CaseContext *context, const char *name, HostKernel *function,
                       const LaunchArguments *settings, size_t setting_count);

/* Defines the check FAMILY.NAME for the kernel NAME in FAMILY/NAME.cl. The last arguments are {a, b} for each
 * launch, and may use `size`, the local size. */
#define CONTROL_FLOW_CHECK(family, kernel_name, words, ...)                                                  \
    static void make_##kernel_name(Case *test, CaseContext *context) {                                       \
        const int size = control_flow_group_size(context);                                                   \
        const LaunchArguments settings[] = {__VA_ARGS__};                                                    \
        (void)size;                                                                                          \
        control_flow_make(test, context, #kernel_name, kernel_name, settings, COUNT_OF(settings));           \
    }                                                                                                        \
    const Check family##_##kernel_name = {.name = #family "." #kernel_name,                                  \
                                          .description = (words),                                            \
                                          .source = #family "/" #kernel_name ".cl",                          \
                                          .plan = control_flow_plan,                                         \
                                          .make = make_##kernel_name}

/* A shape is a small kernel with one pattern of control flow that compilers get wrong. It has fixed inputs
 * and the same launch on nearly every device, so a known miscompilation always gives the same output.
 *
 * Its parameters are those of HostKernel. `in` has a word for each item, and `out` has two: the results, then
 * marks. The kernel may use GROUP (the local size), AXIS (the dimension along which the group lies) and
 * GROUP_ARRAY(name), which declares one local array with a uint for each item. */
#pragma once

#include "kernels/barrier/rehearsal.h"
#include "kernels/harness/check.h"

/* The arguments of one launch. The compiler cannot know them, so it must keep every path. */
typedef struct {
    int a, b;
} Setting;

enum { SHAPE_GROUPS = 3 };

void shape_plan(Plan *plan);
/* One of two fixed sizes: the smaller is for devices that do not allow the usual one. */
int shape_group_size(const Maker *maker);
void shape_make(Case *test, Maker *maker, const char *name, HostKernel *function, const Setting *settings,
                size_t setting_count);

/* Defines the check FAMILY.SHAPE for the kernel SHAPE in FAMILY/SHAPE.cl. The settings come last, and may use
 * `size`, the local size. */
#define SHAPE_CHECK(family, shape, words, ...)                                                               \
    static void make_##shape(Case *test, Maker *maker) {                                                     \
        const int size = shape_group_size(maker);                                                            \
        const Setting settings[] = {__VA_ARGS__};                                                            \
        (void)size;                                                                                          \
        shape_make(test, maker, #shape, shape, settings, COUNT_OF(settings));                                \
    }                                                                                                        \
    const Check family##_##shape = {.name = #family "." #shape,                                              \
                                    .description = (words),                                                  \
                                    .source = #family "/" #shape ".cl",                                      \
                                    .plan = shape_plan,                                                      \
                                    .make = make_##shape}

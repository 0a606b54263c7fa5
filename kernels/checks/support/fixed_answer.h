/* Checks whose answers are written out: kernels that a compiler has got wrong, reduced to a few lines and a
 * few items. The launch is the same on every device, because such faults often need groups of one or two.
 *
 * The kernel's parameters are `(global uint *out, global const uint *in)`. `out` has a word for each item.
 * `in` counts from 0 to 15, and supplies numbers that the compiler must not know. */
#pragma once

#include "kernels/harness/check.h"

void fixed_answer_make(Case *test, const CaseContext *context, const char *name, uint64_t group_size,
                       const uint32_t *answers, size_t items);

/* Defines the check FAMILY.NAME for the kernel NAME in FAMILY/NAME.cl. Each item's answer comes last. */
#define FIXED_ANSWER_CHECK(family, kernel_name, words, group_size, ...)                                      \
    static void make_##kernel_name(Case *test, CaseContext *context) {                                       \
        static const uint32_t answers[] = {__VA_ARGS__};                                                     \
        fixed_answer_make(test, context, #kernel_name, group_size, answers, COUNT_OF(answers));              \
    }                                                                                                        \
    const Check family##_##kernel_name = {.name = #family "." #kernel_name,                                  \
                                          .description = (words),                                            \
                                          .source = #family "/" #kernel_name ".cl",                          \
                                          .make = make_##kernel_name}

#include "kernels/harness/check.h"

static void plan(Plan *plan) {
    static const char *const options[] = {"-D GIVEN=1", "-DGIVEN=2"};
    for (unsigned i = 0; i < COUNT_OF(options); i++) {
        Variant *variant = plan_variant(plan, "%s", i ? "second" : "first");
        variant->options = options[i];
        variant->number = i + 1;
    }
}

static void make(Case *test, CaseContext *context) {
    Buffer *out = case_output(test, "GIVEN", TYPE_UINT, 1);
    case_launch(test, "echo_option", range_1d(1, 1), ARG_BUFFER(out));
    expect_value(case_expect(test, out), 0, context->variant->number);
}

const Check compiler_build_options = {
    .name = "compiler.build_options",
    .description = "A macro given with -D reaches the kernel, and a driver's cache tells apart two builds "
                   "that differ only in it.",
    .source = "compiler/build_options.cl",
    .plan = plan,
    .make = make,
};

/* Kernels in plain C, run on random inputs. The host's compiler builds the same text for the answers. */
#include "kernels/checks/support/host_run.h"
#include "kernels/harness/check.h"

/* A kernel gets these as `a` and `b`, so that its loops have no constant length. */
enum { MANY_TRIPS = 12, FEW_TRIPS = 4 };

static void plan(Plan *plan) {
    plan_variant(plan, "optimised");
    if (plan->profile != PROFILE_QUICK)
        plan_variant(plan, "unoptimised")->options = "-cl-opt-disable";
}

/* `in` has two words for each item, and `out` one for each field. */
static void make_plain_c(Case *test, CaseContext *context, const char *name, HostKernel *function,
                         const char *const *fields, size_t field_count) {
    size_t group_size = context_group_size(context, 64), groups = context_group_count(context),
           items = groups * group_size;
    Buffer *in = context_random_input(context, test, "in", TYPE_UINT, 2 * items);
    Buffer *out = case_output(test, "out", TYPE_UINT, field_count * items);
    case_launch(test, name, range_1d(items, group_size), ARG_BUFFER(out), ARG_BUFFER(in),
                ARG_UINT(MANY_TRIPS), ARG_UINT(FEW_TRIPS));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, field_count);
    HostLaunch launch = {name,       function,          groups,     group_size,
                         out->count, in->initial.bytes, MANY_TRIPS, FEW_TRIPS};
    host_run_unsynchronised(&launch, expected->expected.bytes);
}

/* Defines the check compiler.NAME for the kernel NAME in NAME.cl. The names of its fields come last. */
#define PLAIN_C_CHECK(kernel_name, words, ...)                                                               \
    static void make_##kernel_name(Case *test, CaseContext *context) {                                       \
        static const char *const fields[] = {__VA_ARGS__};                                                   \
        make_plain_c(test, context, #kernel_name, kernel_name, fields, COUNT_OF(fields));                    \
    }                                                                                                        \
    const Check compiler_##kernel_name = {.name = "compiler." #kernel_name,                                  \
                                          .description = (words),                                            \
                                          .source = "compiler/" #kernel_name ".cl",                          \
                                          .plan = plan,                                                      \
                                          .make = make_##kernel_name}

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/compiler/aggregates.cl"
#include "kernels/checks/compiler/aliasing.cl"
#include "kernels/checks/compiler/constant_tables.cl"
#include "kernels/checks/compiler/loop_jumps.cl"
#include "kernels/checks/compiler/promotions.cl"
#include "kernels/checks/compiler/short_circuits.cl"
#include "kernels/checks/compiler/switches.cl"

PLAIN_C_CHECK(switches, "Each item takes the right case of dense, sparse, 64-bit and nested switches.",
              "a dense switch", "a sparse switch", "a 64-bit switch", "nested switches in a loop");

PLAIN_C_CHECK(loop_jumps, "Items leave nested loops at different times, by break, continue, goto and return.",
              "break and continue", "goto out of three loops", "a search that stops early",
              "loops with odd counters");

PLAIN_C_CHECK(short_circuits, "&&, || and ?: evaluate just the operands that they must, in order.",
              "&& and ||", "nested ?:", "a guarded division and load", "a loop's condition");

PLAIN_C_CHECK(aliasing, "A store is seen through every pointer that leads to the same place.",
              "private words and bytes", "an overlapping copy", "the first global word",
              "the second global word", "the third global word");

PLAIN_C_CHECK(constant_tables,
              "Tables of bytes, rows, structs and text in constant memory hold what the source says.",
              "a table of bytes", "a table of rows", "a table of structs", "a string");

PLAIN_C_CHECK(aggregates, "Structs and unions keep their members when they are passed, returned and copied.",
              "a struct through a call", "structs copied in a loop", "a union's word", "a whole union");

PLAIN_C_CHECK(promotions, "Expressions that mix narrow, signed and unsigned integers follow C's rules.",
              "mixed arithmetic", "mixed comparisons", "compound assignments",
              "signed division by constants");

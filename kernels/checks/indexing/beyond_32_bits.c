#include "kernels/harness/check.h"

/* The launch ends this many groups past the boundary; twice as many are sampled by the host. */
enum { GROUPS_PAST = 4 };

typedef struct {
    const char *actual, *expected;
    bool counts_up;
} TestedFunction;

static const TestedFunction size_subject = {"get_global_size(0)", "size", false};
static const TestedFunction id_subject = {"get_global_id(0)", "position", true};

static void plan_boundaries(Plan *plan, const TestedFunction *subject) {
    for (unsigned power = 31; power <= 32; power++) {
        Variant *variant = plan_variant(plan, "2^%u", power);
        variant_define(variant, "ACTUAL %s", subject->actual);
        variant_define(variant, "EXPECTED %s", subject->expected);
        variant->number = power;
        variant->data = subject;
    }
}

static void plan_size(Plan *plan) {
    plan_boundaries(plan, &size_subject);
}

static void plan_id(Plan *plan) {
    plan_boundaries(plan, &id_subject);
}

static void fill_case(Case *test, const CaseContext *context, unsigned power) {
    const TestedFunction *subject = context->variant->data;
    uint64_t local = context_group_size(context, 4096),
             groups = howmany(UINT64_C(1) << power, local) + GROUPS_PAST;
    uint64_t size = groups * local, tail = groups - 2 * GROUPS_PAST;
    /* An atomic for each of 2^32 items would take a CPU a minute. */
    uint64_t stride = context->device->type == DEVICE_CPU ? 4096 : 1;

    Buffer *samples = case_output(test, case_text(test, "%s in the last groups", subject->actual), TYPE_ULONG,
                                  2 * GROUPS_PAST * local);
    case_expect_data(test, samples,
                     subject->counts_up ? (Data){.kind = DATA_RAMP, .value = tail * local}
                                        : (Data){.kind = DATA_FILL, .value = size});
    Comparison *tally =
        case_tally(test, subject->actual, (howmany(tail, stride) + 2 * GROUPS_PAST) * local, local);
    case_launch(test, "compare_far_items", range_1d(size, local), ARG_BUFFER(tally->buffer),
                ARG_BUFFER(samples), ARG_ULONG(size), ARG_ULONG(local), ARG_ULONG(tail),
                ARG_ULONG(stride - 1));
    case_model(test, model_sign_extended_32);
    case_model(test, model_truncated_32);
    test->may_be_refused = power >= 31;
}

static void make(Case *test, CaseContext *context) {
    context_if_affordable(context, test, context->variant->number, fill_case);
}

const Check indexing_size_beyond_32_bits = {
    .name = "indexing.size_beyond_32_bits",
    .description =
        "get_global_size is right in launches of more than 2^31 and 2^32 items. The device compares, "
        "and the host samples the last groups. A driver that refuses such a size is a skip.",
    .source = "indexing/beyond_32_bits.cl",
    .needs = FEATURE_64_BIT_ADDRESSES,
    .calibrates = true,
    .plan = plan_size,
    .make = make,
};

const Check indexing_id_beyond_32_bits = {
    .name = "indexing.id_beyond_32_bits",
    .description =
        "get_global_id is right, and no item is lost, in launches of more than 2^31 and 2^32 items. "
        "The device compares, and the host samples the groups around the boundary. A driver that "
        "refuses such a size is a skip.",
    .source = "indexing/beyond_32_bits.cl",
    .needs = FEATURE_64_BIT_ADDRESSES,
    .calibrates = true,
    .plan = plan_id,
    .make = make,
};

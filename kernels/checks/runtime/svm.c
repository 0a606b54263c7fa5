#include "kernels/harness/check.h"

static void plan_pointers(Plan *plan) {
    plan_variant(plan, "coarse")->number = BUFFER_COARSE_SVM;
    plan_variant(plan, "fine")->number = BUFFER_FINE_SVM;
    Variant *system = plan_variant(plan, "system");
    system->number = BUFFER_SYSTEM_SVM;
    /* The option gives it its own kernel. A shared one would still list the others' memory, which is freed.
     */
    system->options = "-DSYSTEM_MEMORY";
}

static void make_pointers(Case *test, CaseContext *context) {
    enum { VALUES = 3001 };
    static const uint64_t needs[BUFFER_KIND_COUNT] = {
        [BUFFER_COARSE_SVM] = SVM_COARSE, [BUFFER_FINE_SVM] = SVM_FINE, [BUFFER_SYSTEM_SVM] = SVM_SYSTEM};
    BufferKind kind = context->variant->number;
    if (!(context->device->limits.svm & needs[kind])) {
        case_skip(test, "the device lacks this kind of shared virtual memory");
        return;
    }
    uint64_t local = context_group_size(context, 64), items = 8 * local;
    Buffer *values = context_random_input(context, test, "values", TYPE_UINT, VALUES);
    Buffer *addresses = case_input(test, "addresses", TYPE_ULONG, items),
           *out = case_output(test, "values found", TYPE_UINT, items);
    values->kind = addresses->kind = out->kind = kind;
    addresses->points_into = values;
    case_launch(test, "follow_pointers", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(addresses));
    Comparison *expected = case_expect(test, out);
    for (size_t item = 0; item < items; item++) {
        uint64_t index = context_between(context, 0, VALUES - 1);
        buffer_set(addresses, item, index * sizeof(uint32_t));
        expect_value(expected, item, buffer_get(values, index));
    }
}

const Check runtime_svm_pointers = {
    .name = "runtime.svm_pointers",
    .description =
        "An address that the host stores in shared virtual memory leads a kernel to the same value.",
    .source = "runtime/svm_pointers.cl",
    .needs = FEATURE_64_BIT_ADDRESSES,
    .newest_language = true,
    .from = PROFILE_DEEP,
    .unsupported = unless_c_2,
    .plan = plan_pointers,
    .make = make_pointers,
};

static const char *unless_atomics(const Device *device) {
    return (SVM_FINE | SVM_ATOMICS) & ~device->limits.svm ? "the device lacks SVM atomics"
                                                          : unless_c_2(device);
}

static void make_atomics(Case *test, CaseContext *context) {
    enum { COUNTERS = 4, ROUNDS = 32 * COUNTERS };
    uint64_t local = context_group_size(context, 64), items = 16 * local;
    Buffer *counters = case_filled(test, "counters", TYPE_UINT, COUNTERS, 0),
           *added = case_input(test, "host's share", TYPE_UINT, COUNTERS);
    counters->kind = BUFFER_ATOMIC_SVM;
    added->on_host = true;
    /* The first launch may have to wait for the compiler, and the host would be done before it starts. */
    for (int launch = 0; launch < 2; launch++)
        case_launch(test, "count_with_host", range_1d(items, local), ARG_BUFFER(counters), ARG_UINT(COUNTERS),
                    ARG_UINT(ROUNDS))
            ->unawaited = launch;
    case_transfer(test, (Transfer){.from = added, .to = counters, .size = buffer_size(added), .adds = true});
    Comparison *expected = case_expect(test, counters);
    for (size_t i = 0; i < COUNTERS; i++) {
        buffer_set(added, i, context_between(context, 40000, 50000));
        expect_value(expected, i, 2 * items * ROUNDS / COUNTERS + buffer_get(added, i));
    }
}

const Check runtime_svm_atomics = {
    .name = "runtime.svm_atomics",
    .description = "The host and a kernel add to the same counters at once, and no addition is lost.",
    .source = "runtime/svm_atomics.cl",
    .build_may_fail = true, /* in OpenCL C 3.0 the scope that includes the host is optional even then */
    .newest_language = true,
    .from = PROFILE_DEEP,
    .unsupported = unless_atomics,
    .make = make_atomics,
};

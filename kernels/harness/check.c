#include "kernels/harness/check.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/util/duration.h"

const unsigned vector_widths[VECTOR_WIDTH_COUNT] = {2, 3, 4, 8, 16};

Variant *plan_variant(Plan *plan, const char *name_format, ...) {
    Variant *variant = xcalloc(1, sizeof *variant);
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(variant->name, sizeof variant->name, name_format, arguments);
    va_end(arguments);
    return *APPEND(plan->variants, plan->variant_count) = variant;
}

void variant_define(Variant *variant, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *definition = xvasprintf(format, arguments);
    va_end(arguments);
    text_printf(&variant->preamble, "#define %s\n", definition);
    free(definition);
}

bool plan_takes(const Plan *plan, size_t number) {
    return plan->profile != PROFILE_QUICK || number % SHARD_COUNT == plan->shard;
}

unsigned plan_width(const Plan *plan) {
    return vector_widths[plan->shard % VECTOR_WIDTH_COUNT];
}

uint64_t context_random(CaseContext *context) {
    return random_next(&context->random);
}

uint64_t context_between(CaseContext *context, uint64_t low, uint64_t high) {
    return random_between(&context->random, low, high);
}

Buffer *context_random_input(CaseContext *context, Case *test, const char *name, Type type, size_t count) {
    Buffer *buffer = case_input(test, name, type, count);
    for (size_t i = 0; i < count; i++)
        buffer_set(buffer, i, context_random(context));
    return buffer;
}

uint64_t context_group_size(const CaseContext *context, uint64_t wanted) {
    return MIN(wanted, MIN(context->group_limit, context->device->limits.max_item_sizes[0]));
}

uint64_t context_idle_group_size(const CaseContext *context, uint64_t wanted) {
    bool is_costly = context->device->type == DEVICE_CPU && text_equal(context->device->platform_key, "pocl");
    return is_costly && context->profile == PROFILE_QUICK ? 1 : context_group_size(context, wanted);
}

void context_fit_group(const CaseContext *context, uint64_t local[3]) {
    for (size_t d = 0; d < 3; d++)
        local[d] = MIN(local[d], context->device->limits.max_item_sizes[d]);
    while (local[0] * local[1] * local[2] > context->group_limit) {
        size_t longest = local[0] > MAX(local[1], local[2]) ? 0 : local[1] > local[2] ? 1 : 2;
        /* Powers of two stay so, and other sizes stay close to the limit. */
        local[longest] =
            powerof2(local[longest]) && local[longest] > 8 ? local[longest] / 2 : local[longest] - 1;
    }
}

uint64_t context_group_count(const CaseContext *context) {
    return 2 * MIN(context->device->limits.compute_units, 1024) + 3;
}

void context_ignore_input(CaseContext *context, void *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
}

Case *calibration_new(const Case *test) {
    return case_new(test->source, test->options);
}

void context_if_affordable(CaseContext *context, Case *test, unsigned power,
                           void (*fill)(Case *test, const CaseContext *context, unsigned power)) {
    enum { FIRST_POWER = 14, GROWTH = 6, TRIES = 2 };
    /* A launch that holds a GPU for long trips its watchdog; a CPU has none. */
    int64_t short_ns = short_launch_ns(context->device);
    int64_t budget_ns = context->device->type == DEVICE_CPU ? 10 * NS_PER_SECOND
                        : short_ns                          ? short_ns
                                                            : 500 * NS_PER_MS;
    for (unsigned calibration_power = FIRST_POWER; calibration_power < power; calibration_power += GROWTH) {
        /* The first try may have waited for the compiler. */
        int64_t best_ns = INT64_MAX, ns;
        for (int try = 0; try < TRIES; try++) {
            Case *calibration = calibration_new(test);
            fill(calibration, context, calibration_power);
            if (!context->calibrate(context, calibration, &ns))
                return;
            best_ns = MIN(best_ns, ns);
        }
        /* Fixed costs dominate a short launch, so it is used only to predict the next size, and not the full
         * one. */
        unsigned scale =
            best_ns > 20 * NS_PER_MS ? power - calibration_power : MIN(GROWTH, power - calibration_power);
        if (best_ns > budget_ns >> scale) {
            case_skip(test, "the device %s: one launch of 2^%u items would take about %s",
                      !short_ns              ? "is too slow"
                      : short_ns == FRAME_NS ? "drives a display"
                                             : "is shared",
                      power, duration_format_rounded(best_ns << (power - calibration_power)).text);
            return;
        }
    }
    fill(test, context, power);
}

int64_t short_launch_ns(const Device *device) {
    uint32_t features = device->limits.features;
    return features & FEATURE_BESIDE_JOB ? NS_PER_MS : features & FEATURE_DISPLAY ? FRAME_NS : 0;
}

const char *unless_c_1_2(const Device *device) {
    return device->limits.c_version < 120 ? "the device lacks OpenCL C 1.2 or later" : NULL;
}

const char *unless_c_2(const Device *device) {
    return device->limits.c_version < 200 ? "the device lacks OpenCL C 2.0 or later" : NULL;
}

uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

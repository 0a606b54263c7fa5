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
    return plan->profile != PROFILE_QUICK || number % SLICE_COUNT == plan->slice;
}

unsigned plan_width(const Plan *plan) {
    return vector_widths[plan->slice % VECTOR_WIDTH_COUNT];
}

uint64_t maker_random(Maker *maker) {
    return random_next(&maker->random);
}

uint64_t maker_between(Maker *maker, uint64_t low, uint64_t high) {
    return random_between(&maker->random, low, high);
}

Buffer *maker_random_input(Maker *maker, Case *test, const char *name, Type type, size_t count) {
    Buffer *buffer = case_input(test, name, type, count);
    for (size_t i = 0; i < count; i++)
        buffer_set(buffer, i, maker_random(maker));
    return buffer;
}

uint64_t maker_group_size(const Maker *maker, uint64_t wanted) {
    return MIN(wanted, MIN(maker->group_limit, maker->device->limits.max_item_sizes[0]));
}

uint64_t maker_idle_group_size(const Maker *maker, uint64_t wanted) {
    bool is_costly = maker->device->type == DEVICE_CPU && text_equal(maker->device->platform_key, "pocl");
    return is_costly && maker->profile == PROFILE_QUICK ? 1 : maker_group_size(maker, wanted);
}

void maker_fit_group(const Maker *maker, uint64_t local[3]) {
    for (size_t d = 0; d < 3; d++)
        local[d] = MIN(local[d], maker->device->limits.max_item_sizes[d]);
    while (local[0] * local[1] * local[2] > maker->group_limit) {
        size_t longest = local[0] > MAX(local[1], local[2]) ? 0 : local[1] > local[2] ? 1 : 2;
        /* Powers of two stay so, and other sizes stay close to the limit. */
        local[longest] =
            powerof2(local[longest]) && local[longest] > 8 ? local[longest] / 2 : local[longest] - 1;
    }
}

uint64_t maker_group_count(const Maker *maker) {
    return 2 * MIN(maker->device->limits.compute_units, 1024) + 3;
}

void maker_forget(Maker *maker, void *bytes, size_t size) {
    (void)maker, (void)bytes, (void)size;
}

Case *maker_pilot(const Case *test) {
    return case_new(test->source, test->options);
}

void maker_if_affordable(Maker *maker, Case *test, unsigned power,
                         void (*fill)(Case *test, const Maker *maker, unsigned power)) {
    enum { FIRST_POWER = 14, GROWTH = 6, TRIES = 2 };
    /* A launch that holds a GPU for long trips its watchdog; a CPU has none. */
    bool has_display = drives_display(maker->device);
    int64_t budget_ns = maker->device->type == DEVICE_CPU ? 10 * NS_PER_SECOND
                        : has_display                     ? FRAME_NS
                                                          : 500 * NS_PER_MS;
    for (unsigned pilot_power = FIRST_POWER; pilot_power < power; pilot_power += GROWTH) {
        /* The first try may have waited for the compiler. */
        int64_t best_ns = INT64_MAX, ns;
        for (int try = 0; try < TRIES; try++) {
            Case *pilot = maker_pilot(test);
            fill(pilot, maker, pilot_power);
            if (!maker->probe(maker, pilot, &ns))
                return;
            best_ns = MIN(best_ns, ns);
        }
        /* Fixed costs swell a short launch, so that need only show that the next one is safe. */
        unsigned scale = best_ns > 20 * NS_PER_MS ? power - pilot_power : MIN(GROWTH, power - pilot_power);
        if (best_ns > budget_ns >> scale) {
            case_skip(test, "the device %s: one launch of 2^%u items would take about %s",
                      has_display ? "drives a display" : "is too slow", power,
                      duration_format_rounded(best_ns << (power - pilot_power)).text);
            return;
        }
    }
    fill(test, maker, power);
}

bool drives_display(const Device *device) {
    return device->limits.features & FEATURE_DISPLAY;
}

const char *unless_c_2(const Device *device) {
    return device->limits.c_version < 200 ? "the device lacks OpenCL C 2.0 or later" : NULL;
}

uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

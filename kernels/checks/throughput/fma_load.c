#include "kernels/checks/throughput/fma_load.h"

#include <math.h>
#include <string.h>

#include "common/util/clock.h"

enum { VECTOR_BYTES = 64, CLASSES = 3, GROWTH = 4, MAX_ROUNDS = 1 << 14 };
#define LONG_ENOUGH_NS (4 * NS_PER_MS)
#define C_VALUE (-1.96875)

/* The steps of a round are written out. Where fma is a long routine, 16 of them take minutes to compile. */
static unsigned steps_per_round(const Device *device) {
    return device->limits.features & FEATURE_FP32_HARDWARE_FMA ? 16 : 1;
}

void fma_load_define(Variant *variant, const Device *device, Type type) {
    variant_define(variant, "ROUND(step) %s", steps_per_round(device) > 1 ? "FOUR(FOUR(step))" : "step");
    variant_define(variant, "T %s", type_name(type));
    variant_define(variant, "V %s%zu", type_name(type), VECTOR_BYTES / type_size(type));
    variant->type = type;
    variant->needs = FEATURE_FULL_PROFILE | (type == TYPE_DOUBLE ? FEATURE_FP64 : 0);
}

static uint32_t follow_class(const Buffer *starts, size_t class, uint64_t steps) {
    union {
        float floats[VECTOR_BYTES / sizeof(float)];
        double doubles[VECTOR_BYTES / sizeof(double)];
        uint32_t words[VECTOR_BYTES / sizeof(uint32_t)];
    } x;
    memcpy(&x, (const uint8_t *)starts->initial.bytes + class * VECTOR_BYTES, sizeof x);
    for (uint64_t step = 0; step < steps; step++) {
        for (size_t i = 0; starts->type == TYPE_FLOAT && i < COUNT_OF(x.floats); i++)
            x.floats[i] = fmaf(x.floats[i], x.floats[i], (float)C_VALUE);
        for (size_t i = 0; starts->type == TYPE_DOUBLE && i < COUNT_OF(x.doubles); i++)
            x.doubles[i] = fma(x.doubles[i], x.doubles[i], C_VALUE);
    }
    uint32_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(x.words); i++)
        digest += x.words[i];
    return digest;
}

static Range range_of(const CaseContext *context) {
    /* Several times what a GPU's compute unit holds at once, so that the last wave counts for little. */
    uint64_t local = context_group_size(context, 256),
             per_unit = context->device->type == DEVICE_CPU ? 1024 : 4096;
    return range_1d(MIN(context->device->limits.compute_units, 1024) * howmany(per_unit, local) * local,
                    local);
}

/* `random` is a copy, so that the number of calibration cases does not change the inputs that follow. */
static void add_launches(Case *test, const CaseContext *context, Random random, uint64_t rounds,
                         unsigned count) {
    Type type = context->variant->type;
    Range range = range_of(context);
    uint64_t items = range.global[0], planted = random_between(&random, 0, items - 1);
    Buffer *starts = case_input(test, "starts", type, CLASSES * VECTOR_BYTES / type_size(type));
    Buffer *answers = case_input(test, "answers", TYPE_UINT, CLASSES);
    for (size_t i = 0; i < starts->count; i++)
        buffer_set(starts, i, type_from_double(type, 0.25 + (double)random_next(&random) * 0x1p-64));
    for (size_t class = 0; class < CLASSES; class ++)
        buffer_set(answers, class, follow_class(starts, class, rounds * steps_per_round(context->device)));

    /* The tally covers every launch; the host compares the last one itself. */
    Buffer *digests = case_output(test, "digest of the chains", TYPE_UINT, items);
    Buffer *overwritten = count > 1 ? case_scratch(test, "earlier digests", TYPE_UINT, items) : NULL;
    Comparison *tally = case_tally(test, "the chains' digest", count * items, 1),
               *expected = case_expect(test, digests);
    const uint32_t *answer = answers->initial.bytes;
    for (uint64_t item = 0; item < items; item++)
        expect_value(expected, item, answer[item % CLASSES]);
    void *c = case_alloc(test, 1, sizeof(double));
    type_store(type, c, 0, type_from_double(type, C_VALUE));
    for (unsigned launch = 0; launch < count; launch++)
        case_launch(test, "iterate_fma", range, ARG_BUFFER(launch + 1 < count ? overwritten : digests),
                    ARG_BUFFER(tally->buffer), ARG_BUFFER(starts), ARG_BUFFER(answers), ARG_UINT(CLASSES),
                    ARG_BYTES(c, type_size(type)), ARG_UINT(rounds),
                    ARG_ULONG(launch ? UINT64_MAX : planted));
}

static bool time_calibration(const Case *test, CaseContext *context, Random random, uint64_t rounds,
                             int64_t *ns) {
    Case *calibration = calibration_new(test);
    add_launches(calibration, context, random, rounds, 1);
    calibration->seeded = true;
    return context->calibrate(context, calibration, ns);
}

bool fma_load_add(Case *test, CaseContext *context, unsigned count, unsigned warm_up, const char *metric) {
    Random random = {context_random(context)};
    uint64_t rounds = 1;
    int64_t ns;
    /* The first launch may wait for the compiler. */
    if (!time_calibration(test, context, random, rounds, &ns))
        return false;
    for (; rounds < MAX_ROUNDS; rounds *= ns < LONG_ENOUGH_NS / GROWTH / GROWTH ? GROWTH * GROWTH : GROWTH) {
        if (!time_calibration(test, context, random, rounds, &ns))
            return false;
        if (ns >= LONG_ENOUGH_NS)
            break;
    }
    /* A device that is slow even at one round gets fewer launches. */
    if (ns > 25 * LONG_ENOUGH_NS) {
        count = 2;
        warm_up = 1;
    }
    size_t first = test->step_count;
    add_launches(test, context, random, rounds, count);
    uint64_t chains = range_of(context).global[0] * (VECTOR_BYTES / type_size(context->variant->type));
    Rate rate = {.name = metric,
                 .unit = "GFLOP/s",
                 .work = 2.0 * steps_per_round(context->device) * (double)(rounds * chains)};
    const Rate *owned = case_copy(test, &rate, sizeof rate);
    for (size_t step = first + warm_up; step < test->step_count; step++)
        test->steps[step]->rate = owned;
    return true;
}

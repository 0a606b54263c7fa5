#include "kernels/checks/memory/sweep.h"

/* Each pattern is followed by its complement, so that every cell holds both values. */
static void sweep_patterns(Case *test, CaseContext *context, PatternKind kind, unsigned deep_rounds) {
    MemorySweep sweep = sweep_open(test, context, sweep_size(context->device, context->profile));
    uint64_t first = context_random(context);
    for (unsigned round = 0; round < (context->profile == PROFILE_DEEP ? deep_rounds : 1); round++) {
        uint64_t seed = kind == PATTERN_RANDOM ? context_random(context) : first + round;
        for (int inverted = 0; inverted <= 1; inverted++) {
            sweep_write(&sweep, (Pattern){kind, seed, inverted});
            sweep_verify(&sweep, false, false);
        }
    }
    sweep_close(&sweep);
}

static void make_own_address(Case *test, CaseContext *context) {
    sweep_patterns(test, context, PATTERN_OWN_ADDRESS, 1);
}

static void make_walking_bit(Case *test, CaseContext *context) {
    sweep_patterns(test, context, PATTERN_WALKING_BIT, 64);
}

static void make_random(Case *test, CaseContext *context) {
    sweep_patterns(test, context, PATTERN_RANDOM, 8);
    if (context->profile == PROFILE_QUICK)
        test->placement = (double)context_random(context) * 0x1p-64;
}

static void make_moving_inversions(Case *test, CaseContext *context) {
    const uint64_t words[] = {context_random(context), UINT64_C(0x5555555555555555), 0,
                              UINT64_C(0x00ff00ff00ff00ff)};
    MemorySweep sweep = sweep_open(test, context, sweep_size(context->device, context->profile));
    for (size_t i = 0; i < (context->profile == PROFILE_DEEP ? COUNT_OF(words) : 2); i++) {
        sweep_write(&sweep, (Pattern){.kind = PATTERN_SOLID, .seed = words[i]});
        sweep_verify(&sweep, false, true);
        sweep_verify(&sweep, true, true);
        sweep_verify(&sweep, false, false);
    }
    sweep_close(&sweep);
}

const Check memory_own_address = {
    .name = "memory.own_address",
    .description =
        "Each word of memory holds its own address, and then the complement. This finds two addresses "
        "that reach one cell.",
    .source = SWEEP_SOURCE,
    .make = make_own_address,
};

const Check memory_moving_inversions = {
    .name = "memory.moving_inversions",
    .description =
        "Memory is filled with one word, which is then verified and inverted going up, and again going "
        "down. This finds stores that disturb other cells.",
    .source = SWEEP_SOURCE,
    .make = make_moving_inversions,
};

const Check memory_walking_bit = {
    .name = "memory.walking_bit",
    .description =
        "A single 1 among zeros, and a single 0 among ones, moves along from word to word. This finds "
        "stuck and bridged data lines.",
    .source = SWEEP_SOURCE,
    .make = make_walking_bit,
};

const Check memory_random = {
    .name = "memory.random",
    .description = "Memory holds a random pattern, and then its complement, from one launch to the next. "
                   "Each quick run asks the driver for another part of the memory.",
    .source = SWEEP_SOURCE,
    .make = make_random,
};

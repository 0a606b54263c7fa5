#include "kernels/checks/memory/sweep.h"

#include "common/model/result.h"

#define MIB (UINT64_C(1) << 20)
#define NOWHERE UINT64_MAX
enum { WORD = 8, PAIR = 16, SAMPLE_SIZE = 1024, SAMPLES = 16 };
/* Pairs for each item, as in sweep.cl. */
enum { WRITE_RUN = 1, VERIFY_RUN = 2 };
/* One launch over this much takes 50 ms at 20 GB/s. */
#define MAX_BLOCK_SIZE (1024 * MIB)
/* And over this much, less than a frame. */
#define MAX_BLOCK_SIZE_WITH_DISPLAY (256 * MIB)

static uint64_t pattern_at(const Pattern *pattern, uint64_t address) {
    uint64_t mixed = (address ^ pattern->seed) * UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t values[] = {[PATTERN_OWN_ADDRESS] = address,
                               [PATTERN_SOLID] = pattern->seed,
                               [PATTERN_WALKING_BIT] = UINT64_C(1) << (address / WORD + pattern->seed) % 64,
                               [PATTERN_RANDOM] = mixed ^ mixed >> 32};
    return pattern->inverted ? ~values[pattern->kind] : values[pattern->kind];
}

/* What a sweep leaves of the free memory. Kernels with large private arrays make the driver keep gigabytes.
 */
static uint64_t left_to_driver(const DeviceLimits *limits) {
    return MIN(limits->free_memory / 10, limits->driver_room ? limits->driver_room : UINT64_MAX);
}

uint64_t sweep_size(const Device *device, Profile profile) {
    const DeviceLimits *limits = &device->limits;
    bool deep = profile == PROFILE_DEEP;
    /* The host's memory belongs to the rig's real work. */
    if (device->type == DEVICE_CPU)
        return MIN(limits->global_memory / 512, 32 * MIB) * (deep ? 8 : 1);
    if (limits->features & FEATURE_SHARED_MEMORY)
        return MIN(limits->global_memory / 32, 128 * MIB) * (deep ? 4 : 1);
    /* Where nothing says what is free, half is a guess that leaves room for a desktop. */
    uint64_t available =
        limits->free_memory ? limits->free_memory - left_to_driver(limits) : limits->global_memory / 2;
    /* The tally and the samples count towards quick's 512 MiB. */
    return deep ? available : MIN(available / 2, 510 * MIB);
}

MemorySweep sweep_open(Case *test, CaseContext *context, uint64_t size) {
    MemorySweep sweep = {.test = test, .context = context, .local = context_group_size(context, 256)};
    uint64_t granule = sweep.local * VERIFY_RUN * PAIR;
    uint64_t largest = short_launch_ns(context->device) ? MAX_BLOCK_SIZE_WITH_DISPLAY : MAX_BLOCK_SIZE;
    sweep.block_count = MAX(1, howmany(size, MIN(largest, MAX(context->device->limits.max_allocation, MIB))));
    sweep.block_size = MAX(1, size / sweep.block_count / granule) * granule;
    sweep.blocks = case_alloc(test, sweep.block_count, sizeof(Buffer *));
    for (uint64_t i = 0; i < sweep.block_count; i++)
        sweep.blocks[i] = case_scratch(test, "memory", TYPE_ULONG, sweep.block_size / WORD);
    sweep.tally = case_tally(test, "memory", 0, UINT64_C(1) << context_between(context, 0, 63));
    sweep.tally->memory_size = sweep.block_count * sweep.block_size;
    return sweep;
}

static Range range_of(const MemorySweep *sweep, uint64_t run) {
    return range_1d(sweep->block_size / PAIR / run, sweep->local);
}

#define PATTERN_ARGUMENTS(pattern)                                                                           \
    ARG_UINT((pattern).kind), ARG_ULONG((pattern).seed), ARG_ULONG((pattern).inverted ? UINT64_MAX : 0)

void sweep_write(MemorySweep *sweep, Pattern pattern) {
    sweep->held = pattern;
    for (uint64_t i = 0; i < sweep->block_count; i++)
        case_launch(sweep->test, "write_pattern", range_of(sweep, WRITE_RUN), ARG_BUFFER(sweep->blocks[i]),
                    ARG_ULONG(i * sweep->block_size), PATTERN_ARGUMENTS(pattern))
            ->rate = sweep->rate;
}

static uint64_t random_address(const MemorySweep *sweep, uint64_t size) {
    return context_between(sweep->context, 0, sweep->block_count - 1) * sweep->block_size +
           context_between(sweep->context, 0, (sweep->block_size - size) / WORD) * WORD;
}

/* The host overwrites one word in the device's memory, just as a bad cell would. */
static uint64_t plant_error(const MemorySweep *sweep) {
    uint64_t address = random_address(sweep, WORD);
    Buffer *word = case_input(sweep->test, "planted word", TYPE_ULONG, 1);
    word->on_host = true;
    buffer_set(word, 0, pattern_at(&sweep->held, address) ^ sweep->tally->tally_planted_bits);
    case_transfer(sweep->test, (Transfer){.from = word,
                                          .to = sweep->blocks[address / sweep->block_size],
                                          .to_offset = address % sweep->block_size,
                                          .size = WORD});
    return address;
}

void sweep_verify(MemorySweep *sweep, bool descends, bool inverts) {
    uint64_t planted = sweep->tally->tally_count ? NOWHERE : plant_error(sweep);
    for (uint64_t turn = 0; turn < sweep->block_count; turn++) {
        uint64_t i = descends ? sweep->block_count - 1 - turn : turn;
        case_launch(sweep->test, "verify_pattern", range_of(sweep, VERIFY_RUN),
                    ARG_BUFFER(sweep->tally->buffer), ARG_BUFFER(sweep->blocks[i]),
                    ARG_ULONG(i * sweep->block_size), PATTERN_ARGUMENTS(sweep->held), ARG_ULONG(planted),
                    ARG_UINT(descends), ARG_UINT(inverts))
            ->rate = sweep->rate;
    }
    sweep->tally->tally_count += sweep->block_count * sweep->block_size / WORD;
    sweep->held.inverted ^= inverts;
}

void sweep_close(MemorySweep *sweep) {
    uint64_t size = MIN(SAMPLE_SIZE, sweep->block_size), total = sweep->block_count * sweep->block_size;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        uint64_t address = sample == 0 ? 0 : sample == 1 ? total - size : random_address(sweep, size);
        Buffer *page =
            case_output(sweep->test, case_text(sweep->test, "memory from 0x%" PRIx64 " on", address),
                        TYPE_ULONG, size / WORD);
        page->on_host = true;
        case_transfer(sweep->test, (Transfer){.from = sweep->blocks[address / sweep->block_size],
                                              .from_offset = address % sweep->block_size,
                                              .to = page,
                                              .size = size});
        Comparison *expected = case_expect(sweep->test, page);
        for (uint64_t word = 0; word < page->count; word++)
            expect_value(expected, word, pattern_at(&sweep->held, address + word * WORD));
    }
    case_metric(sweep->test, METRIC_MEMORY_TESTED, (double)total / MIB, "MiB");
    case_metric(sweep->test, METRIC_MEMORY_COVERAGE,
                100.0 * (double)total / (double)sweep->context->device->limits.global_memory, "%");
}

/* What passes between the host and the device: data, and launches. */
#include "kernels/checks/memory/sweep.h"

enum { PIECES = 6, WARM_UP_PIECES = 1, LAUNCHES = 250, WARM_UP_LAUNCHES = 50, LARGEST_PIECE = 4 << 20 };
enum { DEEP_TRIPS = 64 };

static void make_transfers(Case *test, CaseContext *context) {
    size_t piece = MIN(LARGEST_PIECE, sweep_size(context->device, PROFILE_QUICK) / 8) / 4 * 4,
           count = PIECES * piece / 4;
    Data numbers = {.kind = DATA_RAMP, .value = (uint32_t)context_random(context)};
    Buffer *sent = case_scratch(test, "sent", TYPE_UINT, count);
    Buffer *on_device = case_output(test, "on the device", TYPE_UINT, count);
    Buffer *returned = case_output(test, "back on the host", TYPE_UINT, count);
    sent->initial = numbers;
    sent->on_host = sent->pinned = returned->on_host = returned->pinned = true;

    /* These keep the link busy for longer than the host takes to verify. Each trip goes on with the data of
     * the one before, so that no error is overwritten. */
    size_t trips = context->profile == PROFILE_DEEP && context->device->type != DEVICE_CPU ? DEEP_TRIPS : 0;
    Buffer *under_way = trips ? case_scratch(test, "under way", TYPE_UINT, count) : NULL;
    for (size_t i = 0; i < trips; i++) {
        case_transfer(test, (Transfer){.from = sent, .to = under_way, .size = PIECES * piece});
        case_transfer(test, (Transfer){.from = under_way, .to = sent, .size = PIECES * piece});
    }

    const Buffer *route[] = {sent, on_device, returned};
    for (size_t leg = 0; leg < 2; leg++) {
        Rate rate = {.name = leg ? "to_host" : "to_device", .unit = "GB/s", .work = (double)piece};
        const Rate *owned = case_copy(test, &rate, sizeof rate);
        for (size_t i = 0; i < PIECES; i++)
            case_transfer(test, (Transfer){.from = route[leg],
                                           .from_offset = i * piece,
                                           .to = route[leg + 1],
                                           .to_offset = i * piece,
                                           .size = piece})
                ->rate = i < WARM_UP_PIECES ? NULL : owned;
    }
    case_expect_data(test, returned, numbers);
}

static void make_launches(Case *test, CaseContext *context) {
    (void)context;
    static const Rate latency = {.name = "launch_latency", .unit = "us", .host_clock = true};
    Buffer *count = case_filled(test, "count of launches", TYPE_UINT, 1, 0);
    for (size_t i = 0; i < LAUNCHES; i++)
        case_launch(test, "count_launch", range_1d(1, 1), ARG_BUFFER(count))->rate =
            i < WARM_UP_LAUNCHES ? NULL : &latency;
    expect_value(case_expect(test, count), 0, LAUNCHES);
}

const Check throughput_transfer = {
    .name = "throughput.transfer",
    .description =
        "The rates of transfers from pinned host memory to the device and back, with the data verified.",
    .source = "throughput/count.cl",
    .timed = true,
    .make = make_transfers,
};

const Check throughput_launch_latency = {
    .name = "throughput.launch_latency",
    .description = "The time from asking for a tiny launch to its completion. Every launch must have run.",
    .source = "throughput/count.cl",
    .timed = true,
    .make = make_launches,
};

#include "kernels/fuzzing/lane.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/case_json.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/random.h"
#include "fuzz/generate.h"
#include "fuzz/traits.h"
#include "kernels/fuzzing/inquiry.h"

#define OPEN_LIMIT_NS (60 * NS_PER_SECOND)
enum { WAITING_ROOMS = OPTION_STYLES + 1, RETRIES = 3 };

/* Programs wait until there are enough with the same options. */
typedef struct {
    Program *programs[MAX_CANDIDATES];
    uint64_t seeds[MAX_CANDIDATES];
    size_t count;
} Room;

bool lane_spares_gpu(const Lane *lane) {
    return lane->mission->device->type != DEVICE_CPU && (lane->has_display || !lane->mission->reduces_hangs);
}

bool lane_has_time(const Lane *lane) {
    return !lane->board->is_over && !lane->tester.is_stuck && clock_monotonic_ns() < lane->end_ns;
}

void lane_report(Lane *lane, Result fault, uint64_t traits) {
    channel_send(lane->campaign, "fault",
                 json_pack("{so sI}", "result", result_to_json(&fault), "traits", (json_int_t)traits));
    result_clear(&fault);
}

/* Gives how many of the room's programs are dealt with. */
static size_t test_some(Lane *lane, const Room *room, size_t first, size_t count) {
    Batch batch = batch_new(room->programs + first, count);
    size_t done = 0;
    for (bool goes_on = true; goes_on && done < batch.count && lane_has_time(lane); done++) {
        lane->tester.abandon_ns = lane->end_ns;
        Result result = batch_run(&batch, done, &lane->tester, lane->mission->limit_ns);
        bool is_fault = outcome_is_fault(result.outcome);
        lane->board->right += result.outcome == OUTCOME_PASS;
        lane->board->values += result.outcome == OUTCOME_PASS ? (uint64_t)result.values_checked : 0;
        goes_on = !is_fault;
        if (text_equal(result.phase, PHASE_OPEN) || result.outcome == OUTCOME_BUSY) {
            lane->end_ns = 0;
            channel_send(lane->campaign, "not_opened", result_to_json(&result));
            result_clear(&result);
        } else if (is_fault && batch.count > 1 && text_equal(result.phase, PHASE_BUILD)) {
            uint64_t right = lane->right;
            for (size_t i = 0; i < batch.count; i++)
                test_some(lane, room, first + i, 1);
            /* The limit is for one kernel. */
            if (lane->right - right == batch.count && result.outcome != OUTCOME_TIMEOUT)
                investigate(lane, (Suspect){&batch, 0, room->programs[first], room->seeds[first]}, result);
            else
                result_clear(&result);
            done = batch.count - 1;
        } else if (is_fault) {
            investigate(lane,
                        (Suspect){&batch, done, room->programs[first + done], room->seeds[first + done]},
                        result);
        } else {
            lane->right += result.outcome == OUTCOME_PASS;
            result_clear(&result);
        }
    }
    batch_clear(&batch);
    return done ? done : 1;
}

static void empty_room(Lane *lane, Room *room) {
    for (size_t done = 0; done < room->count && lane_has_time(lane);)
        done += test_some(lane, room, done, room->count - done);
    while (room->count)
        program_free(room->programs[--room->count]);
}

static void explore(Lane *lane) {
    const Mission *mission = lane->mission;
    Room rooms[WAITING_ROOMS] = {0};
    while (lane_has_time(lane)) {
        uint64_t seed = hash_number(mission->seed, lane->board->drawn++);
        Program *program = generate_program(seed, &mission->device->limits, lane_spares_gpu(lane));
        bool is_wanted = board_wants(lane->board, traits_of(program), random_mix(seed + 1));
        if (!is_wanted || (mission->program_limit && lane->board->started++ >= mission->program_limit)) {
            program_free(program);
            if (is_wanted)
                break;
            continue;
        }
        Room *room = &rooms[program->styles & OPTION_STYLES];
        room->seeds[room->count] = seed;
        room->programs[room->count++] = program;
        if (room->count == MAX_CANDIDATES)
            empty_room(lane, room);
    }
    for (size_t i = 0; i < WAITING_ROOMS; i++)
        empty_room(lane, &rooms[i]);
}

/* A miscompiled kernel may read garbage that happens to be right, so one pass does not count as a fix. */
static void try_again(Lane *lane) {
    const Mission *mission = lane->mission;
    bool repeats = json_is_true(json_object_get(mission->retried, "repeatable"));
    Problem problem;
    Case *test = case_from_json(json_object_get(mission->retried, "case"), &problem);
    if (!test)
        return;
    if (mission->unoptimised)
        test->options = case_text(test, "%s -cl-opt-disable", test->options);
    Result result = tester_run(&lane->tester, test, mission->limit_ns);
    for (unsigned tries = 1; repeats && tries < RETRIES && result.outcome == OUTCOME_PASS; tries++) {
        result_clear(&result);
        tester_close(&lane->tester);
        result = tester_run(&lane->tester, test, mission->limit_ns);
    }
    /* The kernel was made for another driver's version of the language, and for its extensions. */
    if (result.outcome == OUTCOME_ERROR && text_equal(result.phase, PHASE_BUILD) &&
        strncmp(mission->retried_variant, FUZZ_BUILD_PREFIX, strlen(FUZZ_BUILD_PREFIX)) != 0)
        result_set(&result, OUTCOME_SKIP, NULL, NULL, "this driver does not build the kernel: %s",
                   result.message);
    if (result.outcome == OUTCOME_PASS &&
        json_is_true(json_object_get(mission->retried, "needs_earlier_runs")))
        result_set(&result, OUTCOME_SKIP, NULL, NULL,
                   "it passed, but its fault showed only after other kernels' runs, which are not kept");
    static const char *const history[] = {"program", "reduced", "lines_before", "case_hash",
                                          "needs_earlier_runs"};
    for (size_t i = 0; i < COUNT_OF(history); i++)
        json_object_set(result.evidence, history[i], json_object_get(mission->retried, history[i]));
    if (outcome_is_fault(result.outcome))
        json_object_del(result.evidence, "needs_earlier_runs");
    describe_fault(&result, test, repeats && !text_equal(result.phase, PHASE_OPEN));
    result.variant = xstrdup(mission->retried_variant);
    lane_report(lane, result, 0);
    case_free(test);
}

void lane_work(const Mission *mission, Board *board, Channel *campaign, const char *cache) {
    json_t *go = channel_receive(campaign, -1);
    Lane lane = {.mission = mission,
                 .board = board,
                 .campaign = campaign,
                 .tester = {.device = mission->device,
                            .cache = cache,
                            .open_limit_ns = OPEN_LIMIT_NS,
                            .abandon_ns = INT64_MAX},
                 .end_ns = json_get_integer(go, "end_ns", 0),
                 .has_display = json_is_true(json_object_get(go, "display"))};
    json_decref(go);
    if (!lane.end_ns)
        return;
    Result opening = tester_open(&lane.tester);
    bool is_open = opening.outcome == OUTCOME_PASS;
    channel_send(campaign, is_open ? "opened" : "not_opened",
                 is_open ? device_to_json(&lane.tester.opened) : result_to_json(&opening));
    result_clear(&opening);
    if (is_open)
        (mission->retried ? try_again : explore)(&lane);
    tester_close(&lane.tester);
    if (lane.tester.is_stuck)
        board->is_over = true;
}

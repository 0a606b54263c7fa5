/* Rules that must hold whatever happens to a rig, tried on seeded random histories. */
#include "tests/unit/simulation.h"

#include <inttypes.h>
#include <time.h>

#include "common/util/clock.h"
#include "daemon/schedule/next_task.h"

enum { HISTORIES = 10, STEPS = 1500, DAY = 24 * 3600 };

/* What the test knows of a card, apart from what the rig says. */
typedef struct {
    bool owes_clearing; /* it has given a wrong answer that no one has cleared, and its driver is the same */
    int64_t passed_at;
} Truth;

typedef struct {
    Simulation simulation;
    Truth truths[SIMULATED_CARDS];
    Random random;
    uint64_t seed;
} History;

#define require(history, condition)                                                                          \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            fail_msg("seed %" PRIu64 ": " #condition, (history)->seed);                                      \
    } while (0)

static uint64_t first_seed(void) {
    const char *seed = getenv("GPUVET_TEST_SEED");
    return seed ? HISTORIES * strtoull(seed, NULL, 0) : 0;
}

static void clear_incidents(History *history, size_t card) {
    Simulation *simulation = &history->simulation;
    if (simulation_device(simulation, card))
        simulation_clear_incidents(simulation, card);
    history->truths[card].owes_clearing = false;
}

static void restart_and_compare(History *history) {
    Simulation *simulation = &history->simulation;
    Verdict before[SIMULATED_CARDS] = {0};
    for (size_t i = 0; i < simulation->rig->device_count; i++)
        simulation->rig->devices[i].presence = PRESENCE_UNKNOWN;
    rig_judge_incidents(simulation->rig, simulation->now.wall);
    for (size_t i = 0; i < simulation->rig->device_count; i++)
        before[i] = verdict_of_device(simulation->rig, &simulation->rig->devices[i], simulation->now.wall);

    simulation_restart(simulation);
    for (size_t i = 0; i < simulation->rig->device_count; i++)
        require(
            history,
            text_equal(
                verdict_of_device(simulation->rig, &simulation->rig->devices[i], simulation->now.wall).reason,
                before[i].reason));
}

static void meddle(History *history) {
    static const char *const outcomes[] = {"ppp", "ppp", "ppp", "ppk", "pfp",
                                           "pcp", "ttt", "sss", "pse", "pbp"};
    Simulation *simulation = &history->simulation;
    size_t at = random_between(&history->random, 0, SIMULATED_CARDS - 1);
    SimulatedCard *card = &simulation->cards[at];
    Hold hold = {.name = "job",
                 .until = simulation->now.wall + (int64_t)random_between(&history->random, 1, 7200)};
    uint64_t event = random_between(&history->random, 0, 199);
    if (event < 12) {
        card->outcomes = outcomes[random_between(&history->random, 0, COUNT_OF(outcomes) - 1)];
    } else if (event < 15) {
        card->busy = event == 12;
    } else if (event < 18) {
        card->present = event != 15;
    } else if (event < 22) {
        clear_incidents(history, at);
    } else if (event == 22) {
        text_copy_line(hold.devices, sizeof hold.devices, card->device.id);
        holds_put(&simulation->rig->holds, &hold);
    } else if (event == 23) {
        restart_and_compare(history);
    } else if (event == 24) {
        simulation->now.wall += (int64_t)random_between(&history->random, 0, DAY / 2);
    }
}

static void step(History *history) {
    Simulation *simulation = &history->simulation;
    for (size_t i = 0; i < SIMULATED_CARDS; i++) {
        const SimulatedCard *card = &simulation->cards[i];
        const Task *task =
            simulation_device(simulation, i) ? &simulation_schedule(simulation, i)->task : NULL;
        if (!task || !task->kind || task->kind == TASK_INCIDENT || card->busy)
            continue;
        history->truths[i].owes_clearing |= strchr(card->outcomes, 'f') != NULL;
        history->truths[i].passed_at =
            strchr(card->outcomes, 'p') && !strpbrk(card->outcomes, "fcte") ? simulation->now.wall : 0;
    }
    simulation_step(simulation, (int64_t)random_between(&history->random, 1, 200));
}

static void check_verdicts(History *history) {
    const Simulation *simulation = &history->simulation;
    State worst = STATE_OK;
    for (size_t i = 0; i < SIMULATED_CARDS; i++) {
        const RigDevice *device = simulation_device(simulation, i);
        if (!device)
            continue;
        const Truth *truth = &history->truths[i];
        State state = simulation_verdict(simulation, i).state;
        int64_t excused = device_record_excused_seconds(&device->record, simulation->now.wall);
        worst = state < worst ? state : worst;
        require(history, !truth->owes_clearing || state == STATE_FAILING);
        require(history, device->presence != PRESENCE_ABSENT || state <= STATE_MISSING);
        require(history, !verdict_is_healthy(state) ||
                             (truth->passed_at &&
                              simulation->now.wall - truth->passed_at <=
                                  4 * SIMULATED_INTERVAL + (excused < 7 * DAY ? excused : 7 * DAY)));
    }
    require(history, rig_verdict(simulation->rig, simulation->now.wall).state == worst);
}

static void check_tasks(History *history, int64_t assigned_at) {
    const Rig *rig = history->simulation.rig;
    size_t deep_runs = 0, on_shared_card = 0;
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        const Hold *hold = holds_find(&rig->holds, &device->identity.device);
        const Task *task = &scheduler_of(&history->simulation.scheduler, device)->task;
        if (!task->kind)
            continue;
        deep_runs += task->profile == PROFILE_DEEP;
        on_shared_card += text_equal(device->identity.device.pci, "0000:03:00.0");
        require(history, device->presence == PRESENCE_FOUND && (!hold || hold->until <= assigned_at));
        require(history,
                !*device->record.busy || (task->profile == PROFILE_QUICK && task->kind != TASK_INCIDENT));
    }
    require(history, deep_runs <= 1 && on_shared_card <= 1);
}

TEST(no_history_breaks_the_rules) {
    for (uint64_t seed = first_seed(); seed < first_seed() + HISTORIES; seed++) {
        History history = {.random = {seed}, .seed = seed};
        Simulation *simulation = &history.simulation;
        simulation_open(simulation, SIMULATED_CARDS);
        simulation->config.deep.interval_ns = 7200 * NS_PER_SECOND;
        /* The last device is the third card again, under another driver. */
        Device *twin = &simulation->cards[3].device;
        memcpy(twin->pci, simulation->cards[2].device.pci, sizeof twin->pci);
        text_copy_line(twin->platform_key, sizeof twin->platform_key, "other");
        for (int i = 0; i < STEPS; i++) {
            int64_t now = simulation->now.wall;
            step(&history);
            check_tasks(&history, now);
            check_verdicts(&history);
            meddle(&history);
        }
        simulation_close(simulation);
    }
}

TEST(every_timing_gives_one_round_an_interval_however_late_the_looks) {
    for (uint64_t seed = first_seed(); seed < first_seed() + 10 * HISTORIES; seed++) {
        Random random = {seed};
        int64_t interval = (int64_t)random_between(&random, 1, 100000) * NS_PER_MS, now = 0, last = -1;
        Timing timing = {.interval_ns = interval,
                         .jitter_ns = (int64_t)random_between(&random, 0, 2 * (uint64_t)interval)};
        Rounds rounds = rounds_new(timing, seed, now);
        bool any_jitter = timing.jitter_ns < NS_PER_MS;
        for (int round = 0; round < 100; round++) {
            assert_true(rounds_begin(&rounds, now));
            assert_false(rounds_begin(&rounds, now));
            assert_true(now / interval > last);
            last = now / interval;
            assert_int_equal(rounds.next_round_at / interval, last + 1);
            assert_in_range(rounds.next_round_at % interval, 0,
                            timing.jitter_ns < interval / 4 ? timing.jitter_ns : interval / 4);
            any_jitter |= rounds.next_round_at % interval != 0;
            now = rounds.next_round_at +
                  (round % 10 ? 0 : (int64_t)random_between(&random, 0, 5 * (uint64_t)interval));
        }
        assert_true(any_jitter);
    }
}

TEST(a_daily_deep_run_starts_in_its_window_every_day) {
    setenv("TZ", "<+0530>-5:30", 1);
    tzset();
    for (uint64_t seed = first_seed(); seed < first_seed() + 10 * HISTORIES; seed++) {
        Random random = {seed};
        int opens = (int)random_between(&random, 0, 1439), length = (int)random_between(&random, 10, 720);
        DeepSettings plan = {DEEP_ALWAYS, DAY * NS_PER_SECOND, {opens, (opens + length) % 1440}};
        int64_t last = SIMULATED_START, last_day = 0;
        for (int run = 0; run < 30; run++) {
            int64_t delay = (int64_t)random_between(&random, 0, 60),
                    start = deep_plan_next(&plan, last, delay, last + 60);
            assert_int_equal(deep_plan_next(&plan, last, delay, start), start);
            int64_t since_opening = start + 19800 - INT64_C(60) * opens;
            assert_in_range(since_opening % DAY, 0, 60 * length - 1);
            assert_true(!run || since_opening / DAY == last_day + 1);
            last_day = since_opening / DAY;
            last = start +
                   (int64_t)random_between(&random, 0, (uint64_t)(60 * length - 1 - since_opening % DAY));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_history_breaks_the_rules),
        cmocka_unit_test(every_timing_gives_one_round_an_interval_however_late_the_looks),
        cmocka_unit_test(a_daily_deep_run_starts_in_its_window_every_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "daemon/schedule.h"

#include <sys/param.h>

#include "common/util/clock.h"

/* A survey starts a process for each driver, which is too much for every round of a short interval. */
#define SURVEY_REST_NS (5 * NS_PER_SECOND)

Schedule schedule_new(Timing timing, uint64_t seed, int64_t now) {
    return (Schedule){.timing = timing, .random = {seed}, .next_round_at = now, .next_survey_from = now};
}

void schedule_change_timing(Schedule *schedule, Timing timing, int64_t now) {
    schedule->timing = timing;
    if (schedule->next_round_at > now + timing.interval_ns) {
        schedule->next_round_at = now + timing.interval_ns;
        schedule->next_jitter_ns = 0;
    }
}

void schedule_skip(Schedule *schedule, int64_t slept_ns) {
    schedule->next_round_at -= slept_ns;
    schedule->next_survey_from -= slept_ns;
}

bool schedule_begin_round(Schedule *schedule, int64_t now) {
    if (now < schedule->next_round_at)
        return false;
    int64_t interval_ns = schedule->timing.interval_ns,
            planned = schedule->next_round_at - schedule->next_jitter_ns;
    schedule->next_jitter_ns = (int64_t)random_between(
        &schedule->random, 0, (uint64_t)MIN(schedule->timing.jitter_ns, interval_ns / 4));
    schedule->next_round_at =
        planned + ((now - planned) / interval_ns + 1) * interval_ns + schedule->next_jitter_ns;
    schedule->round++;
    return true;
}

bool schedule_begin_survey(Schedule *schedule, int64_t now) {
    if (schedule->surveying || now < schedule->next_survey_from)
        return false;
    schedule->surveying = true;
    return true;
}

void schedule_end_survey(Schedule *schedule, int64_t now) {
    schedule->surveying = false;
    schedule->next_survey_from = now + SURVEY_REST_NS;
}

void schedule_await_fresh_survey(Schedule *schedule, int64_t now) {
    schedule->next_round_at = schedule->next_survey_from = now;
    schedule->next_jitter_ns = 0;
}

static int64_t delay(const Schedule *schedule, Place place) {
    int64_t fitting = schedule->timing.interval_ns / (int64_t)place.count;
    return (int64_t)place.index * MIN(schedule->timing.stagger_ns, fitting);
}

void schedule_offer_turn(const Schedule *schedule, Turn *turn, Place place, int64_t now) {
    if (turn->round < schedule->round && !turn->waiting) {
        turn->waiting = true;
        turn->due_at = now + delay(schedule, place);
    }
    turn->round = schedule->round;
}

void schedule_hasten_turn(Turn *turn, int64_t now) {
    turn->waiting = true;
    turn->due_at = now;
}

bool schedule_take_turn(Turn *turn, int64_t now) {
    bool due = turn->waiting && now >= turn->due_at;
    if (due)
        turn->waiting = false;
    return due;
}

int64_t schedule_next_turn(const Schedule *schedule, const Turn *turn, Place place, int64_t now) {
    if (turn->waiting)
        return turn->due_at;
    return (turn->round < schedule->round ? now : schedule->next_round_at) + delay(schedule, place);
}

#include "daemon/schedule.h"

#include "common/clock.h"

/* A survey starts a process for each driver, which is too much for every round of a short interval. */
#define SURVEY_REST_NS (5 * NS_PER_SECOND)

Schedule schedule_new(int64_t interval_ns, int64_t stagger_ns, int64_t now) {
    return (Schedule){
        .interval_ns = interval_ns, .stagger_ns = stagger_ns, .next_round_at = now, .next_survey_from = now};
}

bool schedule_begin_round(Schedule *schedule, int64_t now) {
    if (now < schedule->next_round_at)
        return false;
    int64_t missed = (now - schedule->next_round_at) / schedule->interval_ns;
    schedule->next_round_at += (missed + 1) * schedule->interval_ns;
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

static int64_t delay(const Schedule *schedule, Place place) {
    int64_t fitting = schedule->interval_ns / (int64_t)place.count;
    return (int64_t)place.index * (schedule->stagger_ns < fitting ? schedule->stagger_ns : fitting);
}

void schedule_offer_turn(const Schedule *schedule, Turn *turn, Place place, int64_t now) {
    if (turn->round < schedule->round && !turn->waiting) {
        turn->waiting = true;
        turn->due_at = now + delay(schedule, place);
    }
    turn->round = schedule->round;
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

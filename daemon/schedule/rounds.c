#include "daemon/schedule/rounds.h"

#include <sys/param.h>

#include "common/util/clock.h"

/* A discovery starts a process for each driver, which is too much for every round of a short interval. */
#define DISCOVERY_GAP_NS (5 * NS_PER_SECOND)

Rounds rounds_new(Timing timing, uint64_t seed, int64_t now) {
    return (Rounds){.timing = timing, .random = {seed}, .next_round_at = now, .next_discovery_from = now};
}

void rounds_change_timing(Rounds *rounds, Timing timing, int64_t now) {
    rounds->timing = timing;
    if (rounds->next_round_at > now + timing.interval_ns) {
        rounds->next_round_at = now + timing.interval_ns;
        rounds->next_jitter_ns = 0;
    }
}

void rounds_skip(Rounds *rounds, int64_t slept_ns) {
    rounds->next_round_at -= slept_ns;
    rounds->next_discovery_from -= slept_ns;
}

bool rounds_begin(Rounds *rounds, int64_t now) {
    if (now < rounds->next_round_at)
        return false;
    int64_t interval_ns = rounds->timing.interval_ns,
            planned = rounds->next_round_at - rounds->next_jitter_ns;
    rounds->next_jitter_ns =
        (int64_t)random_between(&rounds->random, 0, (uint64_t)MIN(rounds->timing.jitter_ns, interval_ns / 4));
    rounds->next_round_at =
        planned + ((now - planned) / interval_ns + 1) * interval_ns + rounds->next_jitter_ns;
    rounds->round++;
    return true;
}

bool rounds_begin_discovery(Rounds *rounds, int64_t now) {
    if (rounds->discovering || now < rounds->next_discovery_from)
        return false;
    rounds->discovering = true;
    return true;
}

void rounds_end_discovery(Rounds *rounds, int64_t now) {
    rounds->discovering = false;
    rounds->next_discovery_from = now + DISCOVERY_GAP_NS;
}

void rounds_plan_retry(Rounds *rounds, bool is_card_lacking, int64_t now) {
    rounds->retry_gap_ns = is_card_lacking ? MIN(MAX(2 * rounds->retry_gap_ns, 2 * DISCOVERY_GAP_NS),
                                                 2 * rounds->timing.interval_ns)
                                           : 0;
    rounds->retry_at = is_card_lacking ? now + rounds->retry_gap_ns : 0;
}

bool rounds_take_retry(Rounds *rounds, int64_t now) {
    bool is_due = rounds->retry_at && now >= rounds->retry_at;
    if (is_due)
        rounds->retry_at = 0;
    return is_due;
}

void rounds_await_discovery(Rounds *rounds, int64_t now) {
    rounds->next_round_at = rounds->next_discovery_from = now;
    rounds->next_jitter_ns = 0;
}

static int64_t delay(const Rounds *rounds, StaggerSlot slot) {
    int64_t fitting = rounds->timing.interval_ns / (int64_t)slot.count;
    return (int64_t)slot.index * MIN(rounds->timing.stagger_ns, fitting);
}

void rounds_offer_turn(const Rounds *rounds, Turn *turn, StaggerSlot slot, int64_t now) {
    if (turn->round < rounds->round && !turn->waiting) {
        turn->waiting = true;
        turn->due_at = now + delay(rounds, slot);
    }
    turn->round = rounds->round;
}

void rounds_hasten_turn(Turn *turn, int64_t now) {
    turn->waiting = true;
    turn->due_at = now;
}

bool rounds_take_turn(Turn *turn, int64_t now) {
    bool due = turn->waiting && now >= turn->due_at;
    if (due)
        turn->waiting = false;
    return due;
}

int64_t rounds_next_turn(const Rounds *rounds, const Turn *turn, StaggerSlot slot, int64_t now) {
    if (turn->waiting)
        return turn->due_at;
    return (turn->round < rounds->round ? now : rounds->next_round_at) + delay(rounds, slot);
}

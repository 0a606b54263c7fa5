/* When drivers are asked for their devices, and when devices run. Pure functions of the monotonic time that
 * they are given. A round begins every interval, late by a random jitter; in each, a device has one turn,
 * later by its place in the stagger. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/util/random.h"
#include "settings/config.h"

typedef struct {
    Timing timing;
    Random random;
    int64_t round;                         /* 0 before the first */
    int64_t next_round_at, next_jitter_ns; /* the time includes the jitter */
    bool discovering;
    int64_t next_discovery_from;
    int64_t retry_at, retry_gap_ns; /* of a discovery between rounds; both 0 while no card is lacking */
} Rounds;

/* A zeroed turn has been in no round. */
typedef struct {
    int64_t round;
    bool waiting;
    int64_t due_at;
} Turn;

/* A device's place among the `count` that are tested. */
typedef struct {
    size_t index, count;
} StaggerSlot;

/* The first round is due at once. */
Rounds rounds_new(Timing timing, uint64_t seed, int64_t now);
/* The next round comes no later than one new interval from now. */
void rounds_change_timing(Rounds *rounds, Timing timing, int64_t now);
/* The machine was suspended for so long, which the monotonic time leaves out. */
void rounds_skip(Rounds *rounds, int64_t slept_ns);
/* True if a round was due. Rounds that were slept through are dropped. */
bool rounds_begin(Rounds *rounds, int64_t now);
/* False while a discovery is under way, and for a few seconds after. */
bool rounds_begin_discovery(Rounds *rounds, int64_t now);
void rounds_end_discovery(Rounds *rounds, int64_t now);
/* After a complete discovery. A driver may be waiting for a service, such as NVIDIA's fabric manager, so
 * while a card is lacking the drivers are asked again soon, and then less and less often. */
void rounds_plan_retry(Rounds *rounds, bool is_card_lacking, int64_t now);
/* True, once, when that is due. */
bool rounds_take_retry(Rounds *rounds, int64_t now);
/* While rounds are suspended: the next is due as soon as they are not, and with a discovery. */
void rounds_await_discovery(Rounds *rounds, int64_t now);

/* Gives a device its turn in this round, unless it has had one or still waits for an earlier one. */
void rounds_offer_turn(const Rounds *rounds, Turn *turn, StaggerSlot slot, int64_t now);
/* Makes the turn due at once, as after a run that was cut short. */
void rounds_hasten_turn(Turn *turn, int64_t now);
/* True, once, when the turn is due. Until it is taken, it waits. */
bool rounds_take_turn(Turn *turn, int64_t now);
/* When the device's next turn is expected. */
int64_t rounds_next_turn(const Rounds *rounds, const Turn *turn, StaggerSlot slot, int64_t now);

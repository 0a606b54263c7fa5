/* Whether a card is slow for its kind: against like cards, and against its own rating. Pure functions. */
#pragma once

#include "common/model/action.h"
#include "common/model/speed_metrics.h"

/* The first so many of speed_metrics: the judged ones, and the two rates of host transfers. */
enum {
    SPEED_WRITE,
    SPEED_READ,
    SPEED_FP32,
    SPEED_FP64,
    SPEED_TO_DEVICE,
    SPEED_TO_HOST,
    COMPARED_SPEED_COUNT
};

typedef struct {
    double of[COMPARED_SPEED_COUNT]; /* 0 if it was not measured */
    SensorReadings sensors;          /* when it was measured */
} CardSpeeds;

/* Cards to compare with, and the share of their speed that a card must reach in work on the card itself. */
typedef struct {
    const CardSpeeds *const *cards;
    size_t count;
    const char *name; /* such as "a like card's" */
    double least_share;
} SpeedPeers;

/* Like cards in one machine differ by up to 15%. */
#define LIKE_CARD_SHARE 0.75

CardSpeeds card_speeds_of(const Run *run);
/* Whether they should be equally fast. */
bool speed_is_comparable(const Device *a, const Device *b);
/* Adds to `words` each speed that falls short, and why if the sensors tell. Gives the action, or ACTION_NONE
 * if none does. A speed that is as good as `accepted`, which may be NULL, never falls short. */
Action speed_find_shortfalls(const CardSpeeds *own, SpeedPeers peers, const double *accepted, Text *words);
/* Adds "; " and a clause for each reason that the sensors give for slow work. `peer` may be NULL. */
void speed_explain(const SensorReadings *own, const SensorReadings *peer, Text *words);

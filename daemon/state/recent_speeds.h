/* A device's speeds in its last few undisturbed runs, for comparing it with other cards. Pure functions. */
#pragma once

#include "common/model/speed_comparison.h"

enum { RECENT_SPEED_RUNS = 3 };

/* A zeroed one knows nothing. */
typedef struct {
    double samples[COMPARED_SPEED_COUNT][RECENT_SPEED_RUNS]; /* newest first */
    CardSpeeds best;                                         /* of those; 0 until there are enough */
    double accepted[COMPARED_SPEED_COUNT];                   /* 0 unless its owner has accepted its speed */
} RecentSpeeds;

void recent_speeds_take(RecentSpeeds *recent, const Run *run);
void recent_speeds_accept(RecentSpeeds *recent);
/* False if none was accepted. */
bool recent_speeds_undo_accept(RecentSpeeds *recent);

json_t *recent_speeds_to_json(const RecentSpeeds *recent);
RecentSpeeds recent_speeds_from_json(const json_t *json);

/* Finds the signs in a card's sensors and counters, from one reading to the next. The rules are those of
 * docs/card-reports.md. Pure functions. */
#pragma once

#include "common/model/run.h"
#include "runner/signs/sign.h"

/* A zeroed one has had no reading. */
typedef struct {
    SensorReadings last; /* the latest of each sensor */
    int64_t read_at;
    int64_t day_start; /* errors that the card corrects are counted from then on */
    double corrected_at_day_start, replays_at_day_start;
    Link loaded_link, best_link; /* under load: the latest, and the best ever */
    Link accepted_link;          /* or zeroed */
    TextList lasting;            /* the signs that have begun and not ended */
} Counters;

/* Adds the signs of a new reading. With `is_loaded` the card has been working, whatever its load reads. */
void counters_take(Counters *counters, const SensorReadings *reading, bool is_loaded, int64_t at,
                   Signs *signs);
/* The same for a run's reading, which may be older than the last one that was taken. */
void counters_take_run(Counters *counters, const Run *run, bool is_loaded, Signs *signs);
/* Adds a sentence for each thing that is worth knowing and needs no action. */
void counters_add_notices(const Counters *counters, TextList *notices);
/* Makes a link that is too slow the one to expect, or undoes that. False if there is nothing to change. */
bool counters_accept_link(Counters *counters, bool undo);
void counters_clear(Counters *counters);

json_t *counters_to_json(const Counters *counters);
Counters counters_from_json(const json_t *json);

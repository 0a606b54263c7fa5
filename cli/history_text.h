/* The daemon's history as text. Any member of an answer may be missing or of the wrong type. `devices` are
 * the status's, and tell where the card of an id is. */
#pragma once

#include "common/format/display.h"
#include "common/model/run.h"

/* Each takes the array of its route. */
void history_text_runs(Text *out, Display display, const json_t *runs, const json_t *devices);
void history_text_incidents(Text *out, Display display, const json_t *incidents, const json_t *devices);
void history_text_comparisons(Text *out, Display display, const json_t *comparisons, const json_t *devices);

/* The ids of the faults, if there are any, and what to do with them. */
void history_text_fault_ids(Text *out, Display display, const Run *run);
/* With its results. */
void history_text_run(Text *out, Display display, const json_t *run, const json_t *devices);
/* With its faults. */
void history_text_incident(Text *out, Display display, const json_t *incident, const json_t *devices);

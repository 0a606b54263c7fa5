/* The daemon's history as text. Any member of an answer may be missing or of the wrong type. */
#pragma once

#include "common/format/display.h"
#include "common/model/run.h"

/* Each takes the array of its route. */
void history_text_runs(Text *out, Display display, const json_t *runs);
void history_text_incidents(Text *out, Display display, const json_t *incidents);
void history_text_comparisons(Text *out, Display display, const json_t *comparisons);

/* The ids of the faults, if there are any, and what to do with them. */
void history_text_fault_ids(Text *out, Display display, const Run *run);
/* With its results. */
void history_text_run(Text *out, Display display, const json_t *run);
/* With its faults. */
void history_text_incident(Text *out, Display display, const json_t *incident);

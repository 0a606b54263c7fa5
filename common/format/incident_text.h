/* An incident of the API in words. Any member may be missing. */
#pragma once

#include "common/format/table.h"
#include "common/util/json.h"

/* Its symptoms; one that an earlier release closed lists none, and is its own. The caller releases the array.
 */
json_t *incident_text_symptoms(const json_t *incident);
/* "fail in a.b (int), 4 times". The caller frees it. */
char *incident_text_symptom(const json_t *symptom);
/* Adds notes on its first `most` symptoms, on its devices if it has several, and on its cause. `devices` are
 * the status's. */
void incident_text_add_notes(Table *table, const json_t *incident, const json_t *devices, size_t most);

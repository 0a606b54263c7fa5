/* What has ever passed on the rig, to tell a fault that is new from one that was there before gpuvet was.
 * Pure functions. */
#pragma once

#include "daemon/casebook.h"

/* A zeroed one is empty. */
typedef struct {
    uint32_t *keys; /* sorted; each a hash of a platform, a profile, a check and a variant */
    size_t count;
    bool unsaved;
} Passes;

/* Marks the incidents whose faults in this run had passed before, and then takes in its passes. The casebook
 * must have taken the run already. */
void passes_take_run(Passes *passes, const Run *run, Casebook *casebook);
void passes_clear(Passes *passes);

json_t *passes_to_json(const Passes *passes);
Passes passes_from_json(const json_t *json);

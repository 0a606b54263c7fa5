/* What a node should say of its GPUs, from the daemon's status. Pure functions. */
#pragma once

#include "common/util/json.h"

typedef enum { TAINT_KEEP, TAINT_ADD, TAINT_REMOVE } TaintChange;

typedef struct {
    const char *status; /* "True", "False" or "Unknown" */
    char reason[128];   /* one word in CamelCase, such as ReplaceGpu3 */
    char message[512];
    bool is_ok;
    TaintChange taint;
} NodeCondition;

/* `status` is the answer of /api/v1/status. */
NodeCondition node_condition_from_status(const json_t *status);
NodeCondition node_condition_unknown(const char *reason, const char *message);

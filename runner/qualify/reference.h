/* The record of a good node, which a qualification holds its speeds to. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

#define QUALIFY_WHAT_TO_GIVE "give the JSON that 'gpuvet qualify' wrote on a good node"

/* The part of a record that is needed, which is again such a record. NULL unless it passed and has speeds. */
json_t *qualify_reference_read(const json_t *record, Problem *problem);
bool qualify_reference_has_model(const json_t *reference, const char *model);
/* That of its slowest card of that model; 0 if none has it. */
double qualify_reference_speed(const json_t *reference, const char *model, const char *speed);
/* Takes NULL. */
int64_t qualify_reference_gpus(const json_t *reference);

/* Reads what the runner asks of this worker. */
#pragma once

#include "kernels/harness/agenda.h"

/* `request` starts zeroed and points into `json`. The caller clears it, even after a failure. */
bool request_read(const json_t *json, Request *request, Device *device, Problem *problem);
void request_clear(Request *request);
/* From an array of its bytes; NULL for an empty one. The caller frees it. */
char *request_read_path(const json_t *bytes);

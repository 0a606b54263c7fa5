/* The event callbacks of one case. A driver may call them on any thread, late, twice or never. */
#pragma once

#include "common/case/case.h"
#include "kernels/harness/cl_error.h"

typedef struct Callbacks Callbacks;

Callbacks *callbacks_open(void);
/* Sets the callback that `step` describes. It completes the user event `completed`, unless that is NULL.
 * `record` is where its CallbackRecord belongs. */
bool callbacks_set(Callbacks *callbacks, const Step *step, cl_event event, cl_event completed, void *record,
                   ClError *cl_error);
/* Call it before each step. */
void callbacks_note_step(Callbacks *callbacks, size_t number);
/* Waits until each has been called, but no longer than 10 s, and stores their records. */
void callbacks_await(Callbacks *callbacks);
/* Calls that come later are ignored. */
void callbacks_close(Callbacks *callbacks);

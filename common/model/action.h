/* How urgent a verdict is, and what the owner should do about it. */
#pragma once

#include "common/model/device.h"

/* Mildest first. Critical means that the rig should take no more jobs. */
typedef enum { SEVERITY_OK, SEVERITY_WARNING, SEVERITY_UNKNOWN, SEVERITY_CRITICAL } Severity;

/* Mildest first. */
typedef enum {
    ACTION_NONE,
    ACTION_WAIT,
    ACTION_REPORT_DRIVER_BUG,
    ACTION_CHECK_COOLING,
    ACTION_RESET,
    ACTION_REBOOT,
    ACTION_RESEAT,
    ACTION_REPLACE,
    ACTION_COUNT,
} Action;

typedef struct {
    Action action;
    char advice[320];  /* a sentence; empty for none */
    char command[256]; /* for a shell; empty if no command does it */
} NextStep;

extern const char *const action_names[ACTION_COUNT];

const char *severity_name(Severity severity);
/* With the action's usual advice and command. `incident` is 0 if there is none. A card that cannot be reset
 * by itself gets a reboot. */
NextStep next_step(Action action, const Device *device, int64_t incident);
/* Replace the usual ones. */
void next_step_advise(NextStep *step, const char *format, ...) PRINTF_LIKE(2, 3);
void next_step_command(NextStep *step, const char *format, ...) PRINTF_LIKE(2, 3);
/* An object with "action", "advice" and "command". */
json_t *next_step_to_json(const NextStep *step);

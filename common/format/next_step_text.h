/* What to do next, from the "action", "advice" and "command" of a status, a device or an incident. */
#pragma once

#include "common/util/json.h"

/* The action and its advice, with the command on a line of its own; "" if there is nothing to do. Unless
 * `said` is NULL it collects the steps, and one that it has already is given by its action alone. The caller
 * frees the text. */
char *next_step_text(const json_t *subject, TextList *said);

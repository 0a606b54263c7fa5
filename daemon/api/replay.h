/* A stored result, as a task that runs it again. */
#pragma once

#include "daemon/schedule/task.h"
#include "daemon/state/setup.h"

/* `recipe` is what the database gives for the result. It fails if this release lacks the check. The caller
 * clears the task in either case. */
bool replay_make_task(const Setup *setup, const json_t *recipe, Task *task, Problem *problem);

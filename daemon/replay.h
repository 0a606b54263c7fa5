/* A stored result, as a task that runs it again. */
#pragma once

#include "daemon/setup.h"
#include "daemon/task.h"

/* `recipe` is from subject_find_recipe. It fails if this release lacks the check. */
bool replay_make_task(const Setup *setup, const json_t *recipe, Task *task, Problem *problem);
/* Adds the checks that the result's check was built with, in running order; or none for the configured. */
void replay_list_companions(const Setup *setup, const Task *task, TextList *checks);

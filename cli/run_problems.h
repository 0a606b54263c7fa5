/* What is wrong with a `gpuvet run` besides its faults and untested cards. */
#pragma once

#include "cli/local_checks.h"
#include "cli/multi_run.h"

#define PROBLEM_UNEXPECTED_PASS "unexpected_pass"
#define PROBLEM_WRONG_FILE "wrong_file"

/* Logs each, and returns them as an array of {"kind", "subject", "message"}. `selected` names the run's
 * checks. */
json_t *run_problems_find(const MultiRun *multi, const LocalChecks *checks, const TextList *selected,
                          const KnownDefects *defects);
/* The exit status of a run that would have had `status` without them. */
ExitStatus run_problems_exit_status(const MultiRun *multi, ExitStatus status);

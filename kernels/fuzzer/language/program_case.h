/* A program as a case, with the interpreter's answers as what it expects. */
#pragma once

#include "common/case/case.h"
#include "kernels/fuzzer/language/program.h"

/* Returns NULL if the program is invalid. The case has a copy of `source`, which must hold the program as
 * rendered with `suffix` by the time that it is built. */
Case *program_case(const Program *program, const char *source, const char *suffix);
/* The same, for the program built by itself. */
Case *program_case_alone(const Program *program);

/* The parts of program_case, for a case with several launches. An earlier launch runs only for what it leaves
 * in memory. */
typedef enum { LAUNCH_EARLIER, LAUNCH_COMPARED } LaunchRole;
Case *program_empty_case(const Program *program, const char *source);
/* Returns false, with nothing added, if the program is invalid. */
bool program_add_launch(Case *test, const Program *program, const char *suffix, LaunchRole role);

/* The variable that is the case's buffer of this name, or 0. */
unsigned program_find_output(const Program *program, const char *name);

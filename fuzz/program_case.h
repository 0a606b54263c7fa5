/* A program as a case, with the interpreter's answers as what it expects. */
#pragma once

#include "common/case.h"
#include "fuzz/program.h"

/* NULL if the program is invalid. The case has a copy of `source`, which must hold the program as rendered
 * with `suffix` by the time that it is built. */
Case *program_case(const Program *program, const char *source, const char *suffix);
/* The same, for the program built by itself. */
Case *program_case_alone(const Program *program);
/* The variable that is the case's buffer of this name, or 0. */
unsigned program_find_output(const Program *program, const char *name);

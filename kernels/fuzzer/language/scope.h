/* What a compiler would refuse, and an edit can bring about. Edits keep the types right by themselves. */
#pragma once

#include "kernels/fuzzer/language/program.h"

/* NULL if every variable is declared once and used in its scope, and every jump has somewhere to go. */
const char *scope_invalid_reason(const Program *program);

/* Finds the scope errors that an edit can cause and a compiler would reject. Edits never cause
 * type errors. */
#pragma once

#include "kernels/fuzzer/language/program.h"

/* Returns NULL if every variable is declared once and used in its scope, and every jump has somewhere
 * to go. */
const char *scope_invalid_reason(const Program *program);

/* A program as OpenCL C. */
#pragma once

#include "common/util/text.h"
#include "kernels/fuzzer/language/program.h"

#define KERNEL_NAME "generated"

/* Adds the source, in which `suffix` ends each name at file scope, so that programs can be built as one. */
void render_program(Text *out, const Program *program, const char *suffix);
/* For the compiler. The caller frees it. */
char *render_options(const Program *program);
/* The variables that are the kernel's arguments, in order. Returns their number. */
size_t render_arguments(const Program *program, unsigned variables[MAX_VARIABLES]);
/* What the source calls a variable. The caller frees it. */
char *render_name(const Program *program, unsigned variable);

/* What a fuzz target defines, and what targets share. Both libFuzzer and driver.c can run one. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/problem.h"
#include "common/util/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* How many inputs driver.c makes: a count and not a time, so that every machine tries the same ones. */
extern const size_t fuzz_rounds;

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* The input up to its first NUL. The caller frees it. */
char *fuzz_string(const uint8_t *data, size_t size);
/* Valid UTF-8 with no control characters but newline and tab, judged without the project's own code. */
bool fuzz_is_clean(const char *text);
/* One clean line that is not empty. */
bool fuzz_is_message(const Problem *problem);
/* A copy with its ASCII letters in upper case. The caller frees it. */
char *fuzz_upper_case(const char *text);
/* Makes the input the only file of a temporary folder, and gives the folder. `name` never changes. */
const char *fuzz_write_file(const char *name, const uint8_t *data, size_t size);

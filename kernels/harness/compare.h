/* Compares a device's output with what a case expects, and writes the result's message. It calls
 * no OpenCL. */
#pragma once

#include "common/case/case.h"
#include "common/case/tally.h"
#include "common/model/result.h"

typedef struct Comparer Comparer;

Comparer *compare_open(const Case *test);
/* `count` elements of an exact or interval comparison, from element `first` on. */
void compare_elements(Comparer *comparer, const Comparison *comparison, size_t first, size_t count,
                      const void *actual);
void compare_tally(Comparer *comparer, const Comparison *comparison, const Tally *tally);
void compare_printed(Comparer *comparer, const Comparison *comparison, const char *printed);
/* `size` bytes of the guard zone that starts `position` bytes from the start of the buffer. */
void compare_guard(Comparer *comparer, const Buffer *buffer, int64_t position, const uint8_t *zone,
                   size_t size);
/* Writes the outcome into `result`, unless that is NULL, and frees the comparer. */
void compare_close(Comparer *comparer, Result *result);

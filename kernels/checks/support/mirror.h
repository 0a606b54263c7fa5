/* Adds steps to a case, and does the same to what the case expects of their destinations. */
#pragma once

#include "common/case/case.h"

/* What the buffer should hold after the steps so far. The first call for it, or for any part of it, adds its
 * comparison. */
uint8_t *mirror_target(Case *test, const Buffer *buffer);
/* The same for reading, which adds no comparison for a buffer that starts as DATA_BYTES. */
const uint8_t *mirror_source(Case *test, const Buffer *buffer);

Step *mirror_transfer(Case *test, Transfer moved);
Step *mirror_fill(Case *test, const Buffer *to, size_t offset, size_t size, const void *pattern,
                  size_t pattern_size);

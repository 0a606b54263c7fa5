/* Compares the records of groups that ran the same streams, and names the compute units that differ. It calls
 * no OpenCL. */
#pragma once

#include "common/case/case.h"
#include "common/model/result.h"

typedef struct StreamComparer StreamComparer;

StreamComparer *compare_streams_open(uint64_t unit_count);
/* `records` is the whole of the comparison's buffer. */
void compare_streams(StreamComparer *comparer, const Comparison *comparison, const void *records);
/* Adds the outcome to what compare_close wrote into `result`, unless that is NULL, and frees the comparer. */
void compare_streams_close(StreamComparer *comparer, Result *result);

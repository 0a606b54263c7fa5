/* Made-up cards, and results after those of a real quick run on an H100, known defects included. */
#pragma once

#include "common/model/run.h"
#include "common/util/random.h"

enum { SAMPLE_RIG_SIZE = 8 };

/* Card N is called card<N / 8><N % 8>, so that a copy of a rig differs from it in one digit. */
Device sample_device(unsigned number);
/* The real run's results, as JSON. It stays the module's. */
const json_t *sample_results(void);
/* The real result with other times, metrics and inputs, as another seed would give. */
Result sample_result(size_t index, Random *random);

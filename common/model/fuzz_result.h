/* The results of the profile `fuzz`. They share one check, and differ by variant. */
#pragma once

#include "common/model/result.h"

#define FUZZ_CHECK "fuzz.generated"
/* Says how many programs were right. */
#define FUZZ_SUMMARY_VARIANT "programs"
/* Starts the variant of a fault that did not repeat. */
#define FUZZ_ONCE_PREFIX "once-"
/* Starts that of a finding whose kernel is not built. */
#define FUZZ_BUILD_PREFIX "build-"
/* A skip, for the faults that did not repeat and that the card cannot be blamed for. */
#define FUZZ_UNCONFIRMED_VARIANT "unconfirmed"
/* Of a wrong answer that repeats. */
#define SIGNATURE_MISCOMPILED "miscompiled"

enum { FINDING_MAX_NAME = 100, FUZZ_MAX_JOBS = 64 };

/* Whether it is about a generated kernel whose fault repeated: the fault itself, or a later try of it. */
bool result_is_of_finding(const Result *result);

/* Tells a fault's case from another of the same name. 0 if its evidence does not say. */
uint64_t fuzz_case_hash(const json_t *evidence);

/* The results of the profile `fuzz`. They share one check, and differ by variant. */
#pragma once

#include "common/model/result.h"

#define FUZZ_CHECK "fuzz.generated"
/* The variant that counts the programs that passed. */
#define FUZZ_SUMMARY_VARIANT "programs"
/* Prefix of the variant of a fault that did not repeat. */
#define FUZZ_ONCE_PREFIX "once-"
/* Prefix of the variant of a finding whose kernel fails to build. */
#define FUZZ_BUILD_PREFIX "build-"
/* A skipped variant that reports faults that did not repeat and cannot be attributed to the card. */
#define FUZZ_UNCONFIRMED_VARIANT "unconfirmed"
/* The signature of a wrong answer that repeats. */
#define SIGNATURE_MISCOMPILED "miscompiled"

enum { FINDING_MAX_NAME = 100, FUZZ_MAX_JOBS = 64 };

/* Whether the result is a finding (a generated kernel's repeatable fault) or a later retry of one. */
bool result_is_of_finding(const Result *result);

/* Distinguishes cases that share a variant's name. 0 if the evidence has no hash. */
uint64_t fuzz_case_hash(const json_t *evidence);

/* `evidence.needs` lists, with spaces between them, what every reduced kernel of a finding has. The first
 * word is the kind of fault and the ways in which items wait for each other: "wrong:barrier loop if",
 * "crash:plain vector ^". Whether a kernel with `other` has all that the finding needs, and so probably shows
 * the same bug. Needs that nearly every kernel meets explain nothing. Either may be NULL. */
bool finding_explains(const char *needs, const char *other);
/* The words that both have. The caller frees them. */
char *finding_common_needs(const char *needs, const char *other);

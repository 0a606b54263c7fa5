#include "common/finding.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/random.h"

bool result_is_of_finding(const Result *result) {
    return text_equal(result->check, FUZZ_CHECK) &&
           json_is_true(json_object_get(result->evidence, "repeatable"));
}

FindingStem finding_file_stem(uint64_t seed, const char *variant) {
    FindingStem stem;
    snprintf(stem.text, sizeof stem.text, "%016" PRIx64 "-", hash_text(seed, variant));
    return stem;
}

#include "common/finding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/random.h"

bool result_is_of_finding(const Result *result) {
    return text_equal(result->check, FUZZ_CHECK) &&
           json_is_true(json_object_get(result->evidence, "repeatable"));
}

uint64_t finding_case_hash(const json_t *evidence) {
    uint64_t hash;
    Problem ignored;
    return random_parse_seed(json_get_text_or_empty(evidence, "case_hash"), &hash, &ignored) ? hash : 0;
}

FindingStem finding_file_stem(uint64_t seed, const char *variant) {
    FindingStem stem;
    snprintf(stem.text, sizeof stem.text, "%016" PRIx64 "-", hash_text(seed, variant));
    return stem;
}

FindingEnding finding_file_ending(uint64_t case_hash) {
    FindingEnding ending;
    snprintf(ending.text, sizeof ending.text, ".%016" PRIx64 ".json", case_hash);
    return ending;
}

bool finding_file_has_ending(const char *name) {
    size_t length = strlen(name), ending_length = strlen(finding_file_ending(0).text);
    if (length < ending_length)
        return false;
    const char *ending = name + length - ending_length;
    return text_equal(ending, finding_file_ending(strtoull(ending + 1, NULL, 16)).text);
}

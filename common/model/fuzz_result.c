#include "common/model/fuzz_result.h"

#include "common/util/random.h"

bool result_is_of_finding(const Result *result) {
    return text_equal(result->check, FUZZ_CHECK) &&
           json_is_true(json_object_get(result->evidence, "repeatable"));
}

uint64_t fuzz_case_hash(const json_t *evidence) {
    uint64_t hash;
    Problem ignored;
    return random_parse_seed(json_get_text_or_empty(evidence, "case_hash"), &hash, &ignored) ? hash : 0;
}

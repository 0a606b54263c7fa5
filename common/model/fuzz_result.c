#include "common/model/fuzz_result.h"

#include <string.h>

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

static TextList split_needs(const char *needs) {
    TextList words = {0};
    text_list_split(&words, needs ? needs : "", " ");
    return words;
}

bool finding_explains(const char *needs, const char *other) {
    TextList own = split_needs(needs), others = split_needs(other),
             ordinary = split_needs("if convert query + - < <= > >= == != ! && ||");
    /* A barrier or the like is rare enough by itself. */
    bool is_telling = own.count && strchr(own.items[0], ':') && !strstr(own.items[0], ":plain");
    bool is_included = own.count && strchr(own.items[0], ':');
    for (size_t i = 0; i < own.count; i++) {
        is_telling |= i && !text_list_has(&ordinary, own.items[i]);
        is_included &= text_list_has(&others, own.items[i]);
    }
    text_list_clear(&own);
    text_list_clear(&others);
    text_list_clear(&ordinary);
    return is_telling && is_included;
}

char *finding_common_needs(const char *needs, const char *other) {
    TextList own = split_needs(needs), others = split_needs(other);
    Text common = {0};
    for (size_t i = 0; i < own.count; i++)
        if (text_list_has(&others, own.items[i]))
            text_printf(&common, "%s%s", common.length ? " " : "", own.items[i]);
    text_list_clear(&own);
    text_list_clear(&others);
    return text_take(&common);
}

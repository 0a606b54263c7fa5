/* A duration that is accepted is in range, and is shown as what it is. */
#include "tests/parsers/fuzz.h"

#include "common/util/clock.h"
#include "common/util/duration.h"

const size_t fuzz_rounds = 20000;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size), *upper = fuzz_upper_case(text),
         *padded = xasprintf(" \t%s\t ", upper);
    Problem problem;
    int64_t ns, again;
    bool valid = duration_parse(text, &ns, &problem);
    REQUIRE(valid || fuzz_is_message(&problem));
    REQUIRE(duration_parse(padded, &again, &problem) == valid);
    if (valid) {
        REQUIRE(again == ns);
        REQUIRE(ns >= NS_PER_MS && ns <= NS_PER_SECOND * 365 * 24 * 3600);
        REQUIRE(duration_parse(duration_format(ns).text, &again, &problem) && again == ns);
        REQUIRE(fuzz_is_clean(duration_format_rounded(ns).text));
    }
    free(padded);
    free(upper);
    free(text);
    return 0;
}

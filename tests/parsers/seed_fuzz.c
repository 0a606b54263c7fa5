/* A seed that is accepted keeps every digit. */
#include "tests/parsers/fuzz.h"

#include <inttypes.h>

#include "common/util/random.h"

const size_t fuzz_rounds = 20000;

static const char *past_zeros(const char *digits) {
    return digits + strspn(digits, "0");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    Problem problem;
    uint64_t seed, again;
    if (random_parse_seed(text, &seed, &problem)) {
        char *hex = xasprintf("0x%" PRIx64, seed), *decimal = xasprintf("%" PRIu64, seed);
        if (strncasecmp(text, "0x", 2) == 0)
            REQUIRE(strcasecmp(past_zeros(text + 2), past_zeros(hex + 2)) == 0);
        else
            REQUIRE(*text && text_equal(past_zeros(text), past_zeros(decimal)));
        REQUIRE(random_parse_seed(hex, &again, &problem) && again == seed);
        free(decimal);
        free(hex);
    } else {
        REQUIRE(fuzz_is_message(&problem));
    }
    free(text);
    return 0;
}

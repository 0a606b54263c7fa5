/* Only a time that exists is accepted, and every time reads back as it is shown. */
#include "tests/parsers/fuzz.h"

#include "common/util/clock.h"
#include "common/util/random.h"

const size_t fuzz_rounds = 20000;

#define START_OF_YEAR_10000 INT64_C(253402300800)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    int64_t seconds, any = (int64_t)(hash_bytes(0, data, size) % START_OF_YEAR_10000);
    if (clock_parse(text, &seconds))
        REQUIRE(text_equal(clock_format(seconds).text, text));
    REQUIRE(clock_parse(clock_format(any).text, &seconds) && seconds == any);
    free(text);
    return 0;
}

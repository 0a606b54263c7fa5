/* A result that a worker sends can be written out, with its whole message, and reads back the same. */
#include "tests/parsers/fuzz.h"

#include "common/model/result.h"

const size_t fuzz_rounds = 5000;

static void check_result(const json_t *sent, const Result *result) {
    REQUIRE(text_equal(result->check, json_get_text(sent, "check")));
    REQUIRE(text_equal(result->message, json_get_text(sent, "message")));
    REQUIRE(result->values_checked >= 0 && result->build_ns >= UNMEASURED &&
            result->kernel_ns >= UNMEASURED && result->wall_ns >= UNMEASURED);
    REQUIRE(json_is_object(result->metrics) && json_is_object(result->evidence));

    json_t *shown = result_to_json(result);
    REQUIRE(shown && fuzz_is_clean(json_get_text(shown, "check")) &&
            fuzz_is_clean(json_get_text(shown, "message")));
    char *line = json_to_line(shown);
    REQUIRE(line && !strchr(line, '\n'));
    json_t *read_back = json_loads(line, 0, NULL);
    Result again;
    REQUIRE(read_back && result_from_json(read_back, &again));
    json_t *shown_again = result_to_json(&again);
    REQUIRE(json_equal(read_back, shown_again));
    json_decref(shown_again);
    result_clear(&again);
    json_decref(read_back);
    free(line);
    json_decref(shown);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *sent = json_loadb((const char *)data, size, 0, NULL);
    Result result;
    if (sent && result_from_json(sent, &result)) {
        check_result(sent, &result);
        result_clear(&result);
    }
    json_decref(sent);
    return 0;
}

/* A file of known defects is refused with its line, or else cannot hide a wrong answer that it does not name.
 */
#include "tests/parsers/fuzz.h"

#include "runner/defects/known_defects.h"

const size_t fuzz_rounds = 400;

static bool is_known(const KnownDefects *defects, const char *signature, const char *output_hash) {
    static const Device device = {.name = "Card", .platform = "Example", .driver_version = "6.1"};
    Result result = result_new("offset.global_id", "1d");
    result_set(&result, OUTCOME_FAIL, "compare", signature, "wrong");
    json_object_set_new(result.evidence, "output_hash", json_string(output_hash));
    known_defects_mark(defects, &device, &result);
    bool known = result.known_id != NULL;
    REQUIRE(!known || (*result.known_id && result.known_note && *result.known_note));
    result_clear(&result);
    return known;
}

static void check_matches(const KnownDefects *defects, const char *file) {
    REQUIRE(!is_known(defects, "sign_extended_32", "0x1") || strcasestr(file, "sign_extended_32"));
    REQUIRE(!is_known(defects, SIGNATURE_UNEXPLAINED, "0xabcdef") || strcasestr(file, "abcdef"));
    REQUIRE(!is_known(defects, SIGNATURE_UNEXPLAINED, "0xffffffffffffffff") ||
            strcasestr(file, "ffffffffffffffff"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Problem problem;
    char *file = fuzz_string(data, size);
    KnownDefects *defects = known_defects_open(fuzz_write_file("local.ini", data, size), &problem);
    if (defects) {
        check_matches(defects, file);
    } else {
        const char *place = strstr(problem.text, "/local.ini:");
        REQUIRE(fuzz_is_message(&problem) && place && strtol(place + strlen("/local.ini:"), NULL, 10) > 0);
    }
    known_defects_close(defects);
    free(file);
    return 0;
}

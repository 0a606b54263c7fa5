/* Cleaning gives printable UTF-8, leaves clean text alone, and cuts a line only where it must. */
#include "tests/parsers/fuzz.h"

#include "common/util/json.h"

const size_t fuzz_rounds = 5000;

static void check_line(const char *text, const char *whole, size_t room) {
    enum { LONGEST_CHARACTER = 4 };
    char *line = xmalloc(room), *again = xmalloc(room);
    text_copy_line(line, room, text);
    size_t length = strlen(line);
    REQUIRE(fuzz_is_clean(line) && !strpbrk(line, "\n\t") && strncmp(line, whole, length) == 0);
    if (strlen(whole) < room)
        REQUIRE(text_equal(line, whole));
    else
        REQUIRE(length + strspn(whole + length, " ") + LONGEST_CHARACTER >= room);
    text_copy_line(again, room, line);
    REQUIRE(text_equal(again, line));
    free(again);
    free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *clean = text_clean((const char *)data, size), *text = fuzz_string(data, size);
    REQUIRE(fuzz_is_clean(clean));
    if (strlen(text) == size && fuzz_is_clean(text))
        REQUIRE(text_equal(clean, text));
    json_t *json = json_text(clean);
    REQUIRE(text_equal(json_string_value(json), clean));

    /* A bad byte grows to three. */
    char *whole = xmalloc(3 * size + 1);
    text_copy_line(whole, 3 * size + 1, text);
    check_line(text, whole, 1 + size % 16);
    check_line(text, whole, 1 + size);
    free(whole);
    json_decref(json);
    free(text);
    free(clean);
    return 0;
}

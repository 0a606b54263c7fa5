/* A range that is accepted keeps every digit, and holds both of its ends. */
#include "tests/parsers/fuzz.h"

#include <ctype.h>

#include "runner/defects/version_range.h"

const size_t fuzz_rounds = 10000;

static char *format_version(const Version *version) {
    Text text = {0};
    for (size_t i = 0; i < version->count; i++)
        text_printf(&text, "%s%lu", i ? "." : "", version->parts[i]);
    return text_take(&text);
}

/* With no blanks and no leading zeros. */
static char *plain_form(const char *text) {
    Text plain = {0};
    for (const char *at = text; *at; at++) {
        bool in_number = plain.length && isdigit((unsigned char)plain.bytes[plain.length - 1]);
        if (!isblank((unsigned char)*at) && (*at != '0' || in_number || !isdigit((unsigned char)at[1])))
            text_append(&plain, at, 1);
    }
    return text_take(&plain);
}

static void check_ends(const char *text, const VersionRange *range) {
    char *first = format_version(&range->first), *last = format_version(&range->last);
    char *both = xasprintf("%s..%s", first, last), *plain = plain_form(text);
    REQUIRE(text_equal(plain, strstr(text, "..") ? both : first));
    REQUIRE(!*first || version_range_holds(range, first));
    /* "6.5..6" ends with all of 6.x, but 6 itself is before its start. */
    REQUIRE(range->last.count < range->first.count || version_range_holds(range, last));
    free(plain);
    free(both);
    free(last);
    free(first);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size), *padded = xasprintf(" %s\t", text);
    Problem problem;
    VersionRange range, again;
    bool valid = version_range_parse(text, &range, &problem);
    REQUIRE(valid || fuzz_is_message(&problem));
    REQUIRE(version_range_parse(padded, &again, &problem) == valid);
    if (valid && (range.first.count || range.last.count))
        check_ends(text, &range);
    /* The same text as a driver's version. */
    REQUIRE(version_range_holds(&(VersionRange){0}, text));
    REQUIRE(version_range_parse("..5", &range, &problem) && version_range_parse("6..", &again, &problem));
    REQUIRE(version_range_holds(&range, text) + version_range_holds(&again, text) ==
            (strpbrk(text, "0123456789") != NULL));
    free(padded);
    free(text);
    return 0;
}

/* A check file is refused with its line, or else each of its tests stays within its arguments and the limits.
 */
#include "tests/parsers/fuzz.h"

#include "common/case/check_file.h"

const size_t fuzz_rounds = 4000;

static void check_argument(const FileArgument *argument) {
    if (!argument->contents || argument->kind == FILE_SAMPLER)
        return;
    REQUIRE(file_argument_size(argument) > 0 && file_argument_size(argument) <= CHECK_FILE_MAX_TEST_BYTES);
    REQUIRE(argument->contents < CONTENTS_LISTED || argument->value_count > 0);
    REQUIRE(argument->contents != CONTENTS_PART ||
            argument->first + argument->value_count <= argument->length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Problem problem;
    char *text = fuzz_string(data, size);
    CheckFile *file = check_file_parse("a.cl", text, &problem);
    REQUIRE(file || (strncmp(problem.text, "a.cl:", 5) == 0 && strtol(problem.text + 5, NULL, 10) > 0));
    for (size_t i = 0; file && i < file->test_count; i++) {
        const FileTest *test = &file->tests[i];
        REQUIRE(test->kernel && test->range.global[0] && fuzz_is_clean(test->name));
        for (size_t earlier = 0; earlier < i; earlier++)
            REQUIRE(strcasecmp(file->tests[earlier].name, test->name) != 0);
        for (size_t at = 0; at < test->parameter_count; at++) {
            check_argument(&test->parameters[at].in);
            check_argument(&test->parameters[at].out);
        }
    }
    check_file_free(file);
    free(text);
    return 0;
}

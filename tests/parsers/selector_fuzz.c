/* A selector means the same in any order, letter case and spacing, and an exclusion always wins. */
#include "tests/parsers/fuzz.h"

#include "common/model/selector.h"

const size_t fuzz_rounds = 3000;

static const Device devices[] = {
    {.id = "nvidia-abc",
     .platform_key = "nvidia",
     .keys = {"abc", "", "10de-gpu-0"},
     .name = "NVIDIA H100 80GB",
     .uuid = "1234-5678",
     .pci = "0000:01:00.0",
     .type = DEVICE_GPU},
    {.id = "pocl-cpu-0", .platform_key = "pocl", .keys = {"", "", "cpu-0"}, .type = DEVICE_CPU},
};

static char *reversed_with_spaces(const char *selector) {
    Text text = {0};
    char *copy = xstrdup(selector);
    for (char *comma; (comma = strrchr(copy, ',')); *comma = '\0')
        text_printf(&text, " %s\t,", comma + 1);
    text_add(&text, copy);
    free(copy);
    return text_take(&text);
}

static void check_against(const char *selector, const Device *device) {
    char *reversed = reversed_with_spaces(selector), *upper = fuzz_upper_case(selector);
    char *without = xasprintf("%s,!%s", selector, device->id),
         *with = xasprintf("%s,%s", selector, device->id);
    bool matches = selector_matches(selector, device);
    REQUIRE(selector_matches(reversed, device) == matches);
    /* A range or a class in a glob has a meaning of its own in upper case. */
    REQUIRE(strchr(selector, '[') || selector_matches(upper, device) == matches);
    REQUIRE(!selector_matches(without, device));
    REQUIRE(selector_matches(with, device) || (!matches && strchr(selector, '!')));
    free(with);
    free(without);
    free(upper);
    free(reversed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *selector = fuzz_string(data, size);
    Problem problem;
    bool valid = selector_validate(selector, &problem);
    REQUIRE(valid || fuzz_is_message(&problem));
    for (size_t i = 0; valid && i < COUNT_OF(devices); i++)
        check_against(selector, &devices[i]);
    free(selector);
    return 0;
}

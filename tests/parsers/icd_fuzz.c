/* An .icd file gives its whole first line, as a device can record it, or is named as unreadable. */
#include "tests/parsers/fuzz.h"

#include "common/model/device.h"
#include "runner/discovery/icd.h"

const size_t fuzz_rounds = 5000;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *folder = fuzz_write_file("driver.icd", data, size);
    REQUIRE(setenv("OCL_ICD_VENDORS", folder, 1) == 0 && unsetenv("OCL_ICD_FILENAMES") == 0);
    TextList libraries = {0}, unreadable = {0};
    icd_list(&libraries, &unreadable);
    REQUIRE(libraries.count + unreadable.count == 1);
    if (libraries.count) {
        const uint8_t *newline = memchr(data, '\n', size);
        size_t length = newline ? (size_t)(newline - data) : size;
        char *line = fuzz_string(data, length);
        REQUIRE(strlen(line) == length && text_equal(libraries.items[0], text_trim(line)));
        Device device;
        text_copy_line(device.library, sizeof device.library, libraries.items[0]);
        REQUIRE(text_equal(device.library, libraries.items[0]));
        free(line);
    }
    text_list_clear(&libraries);
    text_list_clear(&unreadable);
    return 0;
}

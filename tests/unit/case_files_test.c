/* Which stored case a retry gets. */
#include "tests/unit/samples.h"

#include <unistd.h>

#include "common/case/case_files.h"
#include "common/util/files.h"

/* As one run. The case is known by its count of lines. A hash of 0 is left out. */
static void store(const char *folder, const char *device, uint64_t case_hash, int lines) {
    CaseFiles case_files = {.folder = folder, .seed = 1, .device = device};
    Result fault = result_new("fuzz.generated", "wrong-loop");
    json_object_set_new(fault.evidence, "lines", json_integer(lines));
    if (case_hash)
        json_object_set_new(fault.evidence, "case_hash", json_hex(case_hash));
    case_files_store(&case_files, &fault);
    result_clear(&fault);
    case_files_clear(&case_files);
}

/* Gives 0 if there is none. */
static int64_t load(const char *folder, const char *device, uint64_t case_hash) {
    json_t *evidence =
        case_files_load(&(CaseFiles){.folder = folder, .seed = 1, .device = device}, "wrong-loop", case_hash);
    int64_t lines = json_get_integer(evidence, "lines", 0);
    json_decref(evidence);
    return lines;
}

static void remove_shelf(const char *folder) {
    TextList paths = {0};
    files_list(folder, "*.json", &paths);
    for (size_t i = 0; i < paths.count; i++)
        assert_int_equal(unlink(paths.items[i]), 0);
    text_list_clear(&paths);
    assert_int_equal(rmdir(folder), 0);
}

TEST(any_device_gets_the_case_with_the_hash_or_none) {
    const char *folder = *state;
    store(folder, "x", 0xa, 1);
    store(folder, "x", 0xb, 2);
    assert_true(load(folder, "x", 0xa) == 1 && load(folder, "x", 0xb) == 2);
    assert_true(load(folder, "y", 0xa) == 1 && load(folder, "y", 0xb) == 2);
    assert_true(load(folder, "x", 0xc) == 0 && load(folder, "x", 0) == 0);
    remove_shelf(folder);
}

TEST(of_cases_without_a_hash_each_device_gets_its_own) {
    const char *folder = *state;
    store(folder, "x", 0, 1);
    store(folder, "y", 0, 2);
    store(folder, "x", 0xa, 3);
    store(folder, "y", 0xb, 4);
    assert_true(load(folder, "x", 0) == 1 && load(folder, "y", 0) == 2);
    remove_shelf(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_FILE(any_device_gets_the_case_with_the_hash_or_none),
        TEST_WITH_FILE(of_cases_without_a_hash_each_device_gets_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

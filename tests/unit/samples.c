#include "tests/unit/samples.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Device sample_device(const char *uuid, const char *pci, const char *ordinal) {
    Device device = {.platform_key = "acme",
                     .name = "Acme 9000",
                     .platform = "Acme OpenCL",
                     .driver_version = "1.0",
                     .library = "libacme.so",
                     .type = DEVICE_GPU,
                     .limits = {.c_version = 120, .max_item_sizes = {8, 4, 2}, .features = FEATURE_INT64}};
    text_copy_line(device.keys[KEY_UUID], DEVICE_KEY_SIZE, uuid);
    text_copy_line(device.keys[KEY_PCI], DEVICE_KEY_SIZE, pci);
    text_copy_line(device.keys[KEY_ORDINAL], DEVICE_KEY_SIZE, ordinal);
    device_id_for_key(&device, device_strongest_key(&device), device.id);
    return device;
}

Run *sample_run(const Device *device, const char *outcomes, int64_t finished) {
    static const char letters[] = "pfctesb";
    Run *run = run_new();
    run->device = *device;
    run->started = finished - 1;
    run->finished = finished;
    for (size_t i = 0; outcomes[i]; i++) {
        bool known = outcomes[i] == 'k';
        char *check = xasprintf("family.c%zu", i);
        Result result = result_new(check, NULL);
        free(check);
        Outcome outcome = known ? OUTCOME_FAIL : (Outcome)(strchr(letters, outcomes[i]) - letters);
        result_set(&result, outcome, NULL, outcome == OUTCOME_FAIL ? SIGNATURE_UNEXPLAINED : NULL,
                   "message %zu", i);
        result.known_id = xstrdup(known ? "acme-bug" : NULL);
        *APPEND(run->results, run->result_count) = result;
    }
    run_summarise(run);
    return run;
}

json_t *sample_parse(Text *text) {
    char *written = text_take(text);
    json_t *json = json_loads(written, JSON_REJECT_DUPLICATES, NULL);
    if (!json)
        fail_msg("this is no JSON: %s", written);
    free(written);
    return json;
}

json_t *sample_list_runs(Sql *sql, RunFilter filter) {
    Text text = {0};
    assert_true(run_list_write(sql, &filter, &text));
    return sample_parse(&text);
}

int sample_file_open(void **state) {
    char *folder = xasprintf("%s/gpuvet-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    *state = mkdtemp(folder) ? xasprintf("%s/file", folder) : NULL;
    free(folder);
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int sample_file_close(void **state) {
    char *path = *state;
    *strrchr(path, '/') = '\0';
    int status = nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(path);
    return status;
}

void assert_same_json(json_t *actual, json_t *expected) {
    char *actual_text = json_dumps(actual, JSON_ENCODE_ANY),
         *expected_text = json_dumps(expected, JSON_ENCODE_ANY);
    assert_non_null(actual_text);
    assert_non_null(expected_text);
    assert_string_equal(actual_text, expected_text);
    free(actual_text);
    free(expected_text);
    json_decref(actual);
    json_decref(expected);
}

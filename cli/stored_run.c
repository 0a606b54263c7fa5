#include "cli/stored_run.h"

#include "common/util/random.h"

static void copy_member(char *field, size_t size, const json_t *object, const char *key) {
    const char *value = json_get_text(object, key);
    text_copy_line(field, size, value ? value : "");
}

static bool read_heading(Run *run, const json_t *json) {
    const json_t *device = json_object_get(json, "device");
    copy_member(run->device.id, sizeof run->device.id, device, "id");
    copy_member(run->device.name, sizeof run->device.name, device, "name");
    /* The platform and its version come joined, and are only ever shown so. */
    copy_member(run->device.platform, sizeof run->device.platform, device, "driver");
    run->id = json_get_integer(json, "id", 0);
    run->wall_ns = json_get_integer(json, "wall_ns", 0);
    const char *profile = json_get_text(json, "profile"), *seed = json_get_text(json, "seed"),
               *outcome = json_get_text(json, "outcome");
    Problem ignored;
    return profile && seed && outcome && profile_parse(profile, &run->profile, &ignored) &&
           random_parse_seed(seed, &run->seed, &ignored) && outcome_parse(outcome, &run->outcome);
}

static bool read_results(Run *run, const json_t *results) {
    for (size_t i = 0; i < json_array_size(results); i++) {
        Result result;
        if (!result_from_json(json_array_get(results, i), &result))
            return false;
        *APPEND(run->results, run->result_count) = result;
    }
    return json_is_array(results);
}

Run *stored_run_read(const json_t *json) {
    Run *run = run_new();
    if (!read_heading(run, json) || !read_results(run, json_object_get(json, "results"))) {
        run_free(run);
        return NULL;
    }
    /* An old run may have lost its results, but not its outcome. */
    if (run->result_count)
        run_summarise(run);
    return run;
}

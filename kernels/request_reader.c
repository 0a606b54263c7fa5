#include "kernels/request_reader.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/check_file.h"
#include "kernels/checks/catalogue.h"
#include "kernels/checks/support/file_check.h"

static bool read_skip_rules(const json_t *list, bool unless_singled_out, WorkerRequest *request,
                            Problem *problem) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        SkipRule *entry = APPEND(request->skip_rules, request->skip_rule_count);
        entry->unless_singled_out = unless_singled_out;
        if (json_unpack(json_array_get(list, i), "[sss]", &entry->check, &entry->variants, &entry->reason) <
            0)
            return problem_set(
                problem,
                "each entry of 'avoid' and 'known_crashes' needs a check, a glob of variants and a reason");
    }
    return true;
}

static bool read_checks(const json_t *json, WorkerRequest *request, Problem *problem) {
    const json_t *names = json_object_get(json, "checks");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const Check *check = catalogue_find(name);
        if (name && strncmp(name, CUSTOM_FAMILY ".", strlen(CUSTOM_FAMILY ".")) == 0)
            check = *APPEND(request->custom_checks, request->custom_count) =
                file_check_open_custom(name, json_object_get(json_object_get(json, "files"), name));
        if (!check)
            return problem_set(problem, "the request names a check that this version lacks; restart gpuvetd");
        *APPEND(request->checks, request->check_count) = check;
        if (text_equal(check->name, json_get_text(json, "only_check")))
            request->only_check = check;
    }
    return true;
}

/* A path need not be UTF-8, so it comes as an array of bytes. Returns NULL for an empty one. */
static char *read_path(const json_t *bytes) {
    size_t length = json_array_size(bytes);
    char *path = length ? xcalloc(length + 1, 1) : NULL;
    for (size_t i = 0; i < length; i++)
        path[i] = (char)json_integer_value(json_array_get(bytes, i));
    return path;
}

bool request_read(const json_t *json, WorkerRequest *request, Device *device, Problem *problem) {
    const char *profile = json_get_text(json, "profile"), *seed = json_get_text(json, "seed");
    if (!profile || !seed || !device_from_json(json_object_get(json, "device"), device) ||
        !json_array_size(json_object_get(json, "checks")))
        return problem_set(problem, "a request needs a device, a profile, a seed and checks");
    request->isolate = json_is_true(json_object_get(json, "isolate"));
    request->unoptimised = json_is_true(json_object_get(json, "unoptimised"));
    request->ignore_use = json_is_true(json_object_get(json, "ignore_use"));
    request->takes_all_memory = json_get_flag(json, "takes_all_memory");
    request->share = json_get_choice(json, "share", share_mode_names, SHARE_MODE_COUNT);
    request->first_variant = (size_t)json_get_integer(json, "first_variant", 0);
    request->duration_ns = json_get_integer(json, "duration_ns", 0);
    request->units = unit_set_from_json(json_object_get(json, "units"));
    request->only_variant = json_get_text(json, "only_variant");
    request->selection =
        (VariantSelection){json_get_text_list(json, "selected"), json_get_text_list(json, "excluded"),
                           json_get_flag(json, "lists_left_out")};
    request->build_options = json_get_text(json, "build_options");
    request->only_lists = json_get_flag(json, "only_lists");
    request->evidence = json_object_get(json, "evidence");
    request->fuzz = json_object_get(json, "fuzz");
    request->case_folder = read_path(json_object_get(request->fuzz, "case_folder"));
    request->marker = read_path(json_object_get(json, "marker"));
    if (!profile_parse(profile, &request->profile, problem))
        return false;
    request->has_duration = profile_has_duration(request->profile) || json_get_flag(json, "repeats");
    return read_skip_rules(json_object_get(json, "avoid"), false, request, problem) &&
           read_skip_rules(json_object_get(json, "known_crashes"), true, request, problem) &&
           read_checks(json, request, problem) && random_parse_seed(seed, &request->seed, problem);
}

void request_clear(WorkerRequest *request) {
    for (size_t i = 0; i < request->custom_count; i++)
        file_check_close(request->custom_checks[i]);
    free(request->custom_checks);
    text_list_clear(&request->selection.selected);
    text_list_clear(&request->selection.excluded);
    free(request->checks);
    free(request->skip_rules);
    free(request->marker);
    free(request->case_folder);
    *request = (WorkerRequest){0};
}

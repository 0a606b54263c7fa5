#include "runner/run/request_json.h"

static json_t *list_deadly(const RunRequest *request) {
    json_t *deadly = json_array();
    for (size_t i = 0; request->profile == PROFILE_QUICK && i < request->checks->count; i++) {
        const char *check = request->checks->items[i];
        if (!(request->named && text_list_has(request->named, check)))
            known_defects_list_crashes(request->defects, request->device, check, deadly);
    }
    return deadly;
}

/* A path need not be UTF-8, as JSON must. */
static json_t *path_to_json(const char *path) {
    json_t *bytes = json_array();
    for (; path && *path; path++)
        json_array_append_new(bytes, json_integer((unsigned char)*path));
    return bytes;
}

static json_t *fuzz_to_json(const RunRequest *request) {
    const FuzzRequest *fuzz = &request->fuzz;
    json_int_t jobs = fuzz->jobs ? fuzz->jobs : fuzz_default_jobs(1);
    json_int_t timeout_ns =
        request->timeout_ns ? request->timeout_ns : profile_default_timeout_ns(PROFILE_FUZZ);
    return json_pack("{sb sI sI sI so so}", "reduces_hangs", fuzz->reduces_hangs, "jobs", jobs, "programs",
                     (json_int_t)fuzz->programs, "timeout_ns", timeout_ns, "case_folder",
                     path_to_json(fuzz->case_files), "case_hash", json_hex(fuzz->case_hash));
}

json_t *orders_make(const RunRequest *request) {
    json_t *orders = json_pack("{so ss so sI sb sb so so}",                     //
                               "device", device_to_json(request->device),       //
                               "profile", profile_name(request->profile),       //
                               "seed", json_hex(request->seed),                 //
                               "duration_ns", (json_int_t)request->duration_ns, //
                               "unoptimised", request->unoptimised,             //
                               "ignore_use", request->ignore_use,               //
                               "known_crashes", list_deadly(request),           //
                               "avoid", request->avoid ? json_deep_copy(request->avoid) : json_array());
    json_object_set_new(orders, "marker", path_to_json(request->marker));
    if (request->profile == PROFILE_FUZZ)
        json_object_set_new(orders, "fuzz", fuzz_to_json(request));
    if (request->only_check) {
        json_t *checks = json_text_list(request->checks);
        if (!text_list_has(request->checks, request->only_check))
            json_array_append_new(checks, json_text(request->only_check));
        json_object_set_new(orders, "checks", checks);
        json_object_set_new(orders, "only_check", json_text(request->only_check));
        json_object_set_new(orders, "only_variant", json_text(request->only_variant));
    }
    return orders;
}

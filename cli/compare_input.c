#include "cli/compare_input.h"

#include "cli/json_file.h"
#include "common/model/run.h"

#define WHAT_TO_GIVE "give the output of `gpuvet run --json` or of /api/v1/runs/ID"

static json_t *find_runs(json_t *json, Problem *problem) {
    json_t *runs = json_is_array(json) ? json : json_object_get(json, "runs");
    if (json_is_array(runs))
        return json_incref(runs);
    if (json_object_get(json, "device"))
        return json_pack("[O]", json);
    if (json_get_text(json, "error"))
        problem_set(problem, "it holds no run but the error '%.200s'; fetch it again",
                    json_get_text(json, "error"));
    else
        problem_set(problem, "it holds no runs; " WHAT_TO_GIVE);
    return NULL;
}

static bool has_outcome(const json_t *json) {
    return outcome_parse(json_get_text(json, "outcome"), &(Outcome){0});
}

static bool is_result(const json_t *json) {
    const json_t *faults = json_object_get(json_object_get(json, "evidence"), "faults");
    for (size_t i = 0; i < json_array_size(faults); i++)
        if (!has_outcome(json_array_get(faults, i)))
            return false;
    return json_get_text(json, "check") && has_outcome(json);
}

static bool check_run(json_t *run, json_t *ids, Problem *problem) {
    const char *id = json_get_text(json_object_get(run, "device"), "id");
    const json_t *results = json_object_get(run, "results");
    if (!id)
        return problem_set(problem, "has no device id; " WHAT_TO_GIVE);
    if (!json_is_array(results))
        return problem_set(problem, "has no results, which lists of runs leave out; " WHAT_TO_GIVE);
    if (json_object_get(ids, id))
        return problem_set(problem, "is a second one of %.128s; keep one run for each device", id);
    json_object_set_new(ids, id, json_true());
    for (size_t i = 0; i < json_array_size(results); i++)
        if (!is_result(json_array_get(results, i)))
            return problem_set(problem, "has no check or no valid outcome in result %zu; " WHAT_TO_GIVE,
                               i + 1);
    /* The comparison goes by the results, so the file need not give the run's own outcome. */
    json_object_set_new(run, "outcome", json_string(outcome_name(OUTCOME_SKIP)));
    Run *record = run_from_json(run);
    bool valid = record;
    run_free(record);
    return valid || problem_set(problem, "has no valid profile or seed; " WHAT_TO_GIVE);
}

static bool check_runs(const json_t *runs, Problem *problem) {
    if (json_array_size(runs) > COMPARE_MAX_RUNS)
        return problem_set(problem, "it has over %d runs; compare one rig at a time", COMPARE_MAX_RUNS);
    json_t *ids = json_object();
    bool valid = true;
    for (size_t i = 0; valid && i < json_array_size(runs); i++)
        valid = check_run(json_array_get(runs, i), ids, problem) ||
                problem_set(problem, "run %zu %s", i + 1, problem->text);
    json_decref(ids);
    return valid;
}

json_t *compare_input_read(const char *path, Problem *problem) {
    json_t *json = json_file_read(path, WHAT_TO_GIVE, problem);
    json_t *runs = json ? find_runs(json, problem) : NULL;
    json_t *file =
        runs ? json_pack("{so sO* sO*}", "runs", runs, "untested", json_object_get(json, "untested"),
                         "selection", json_object_get(json, "selection"))
             : NULL;
    json_decref(json);
    if (file && check_runs(runs, problem))
        return file;
    json_decref(file);
    problem_set(problem, "%s: %s", path, problem->text);
    return NULL;
}

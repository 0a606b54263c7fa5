#include "daemon/replay.h"

#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "common/util/random.h"
#include "runner/run/catalogue.h"

static const char *name_at(const Setup *setup, size_t place) {
    return place < TASK_MAX_CHECKS ? json_get_text(json_array_get(setup->catalogue, place), "name") : NULL;
}

static bool is_listed(const json_t *names, const char *name) {
    for (size_t i = 0; i < json_array_size(names); i++)
        if (text_equal(json_string_value(json_array_get(names, i)), name))
            return true;
    return false;
}

bool replay_make_task(const Setup *setup, const json_t *recipe, Task *task, Problem *problem) {
    const char *check = json_get_text_or_empty(recipe, "check");
    *task = (Task){.kind = TASK_TRIGGER,
                   .replayed = json_get_integer(recipe, "result", 0),
                   .case_hash = fuzz_case_hash(recipe),
                   .unoptimised = json_is_true(json_object_get(recipe, "unoptimised")),
                   /* A soak's fault may take as long to come again. */
                   .duration_ns = MAX(TASK_RERUN_NS, json_get_integer(recipe, "wall_ns", 0))};
    text_copy_line(task->check, sizeof task->check, check);
    text_copy_line(task->variant, sizeof task->variant, json_get_text_or_empty(recipe, "variant"));
    if (!profile_parse(json_get_text_or_empty(recipe, "profile"), &task->profile, problem) ||
        !random_parse_seed(json_get_text_or_empty(recipe, "seed"), &task->seed, problem))
        return false;

    TextList available = {0};
    catalogue_select(setup->catalogue, task->profile, NULL, &available, problem);
    for (size_t place = 0; name_at(setup, place); place++)
        if (text_list_has(&available, name_at(setup, place)) &&
            is_listed(json_object_get(recipe, "built_with"), name_at(setup, place)))
            task->built_with[place / 8] |= 1u << place % 8;
    bool exists = text_list_has(&available, check);
    text_list_clear(&available);
    return exists ||
           problem_set(problem,
                       "the result is from gpuvet %.30s, and this release has no check %.100s in the profile "
                       "%s; its reproducer may still serve",
                       json_get_text_or_empty(recipe, "version"), check, profile_name(task->profile));
}

void replay_list_companions(const Setup *setup, const Task *task, TextList *checks) {
    for (size_t place = 0; name_at(setup, place); place++)
        if (task->built_with[place / 8] >> place % 8 & 1)
            text_list_add(checks, name_at(setup, place));
}

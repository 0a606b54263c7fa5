#include "daemon/api/replay.h"

#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "common/util/random.h"
#include "runner/run/check_list.h"

bool replay_make_task(const Setup *setup, const json_t *recipe, Task *task, Problem *problem) {
    const char *check = json_get_text_or_empty(recipe, "check");
    /* A soak's fault may take as long to come again. */
    *task = (Task){.kind = TASK_REPLAY,
                   .duration_ns = MAX(TASK_RERUN_NS, json_get_integer(recipe, "wall_ns", 0)),
                   .replay = {.result = json_get_integer(recipe, "result", 0),
                              .target.case_hash = fuzz_case_hash(recipe),
                              .unoptimised = json_get_flag(recipe, "unoptimised")}};
    RerunTarget *target = &task->replay.target;
    text_copy_line(target->check, sizeof target->check, check);
    text_copy_line(target->variant, sizeof target->variant, json_get_text_or_empty(recipe, "variant"));
    if (!profile_parse(json_get_text_or_empty(recipe, "profile"), &task->profile, problem) ||
        !random_parse_seed(json_get_text_or_empty(recipe, "seed"), &task->seed, problem))
        return false;

    TextList available = {0}, built_with = json_get_text_list(recipe, "built_with");
    check_list_select(setup->catalogue, task->profile, NULL, &available, problem);
    for (size_t i = 0; i < available.count; i++)
        if (text_list_has(&built_with, available.items[i]))
            text_list_add(&task->replay.built_with, available.items[i]);
    bool exists = text_list_has(&available, check);
    text_list_clear(&available);
    text_list_clear(&built_with);
    return exists ||
           problem_set(problem,
                       "the result is from gpuvet %.30s, and this release has no check %.100s in the profile "
                       "%s; its reproducer may still serve",
                       json_get_text_or_empty(recipe, "version"), check, profile_name(task->profile));
}

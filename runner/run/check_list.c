#include "runner/run/check_list.h"

#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "runner/process/worker.h"

#define LISTING_LIMIT_NS (60 * NS_PER_SECOND)

typedef struct {
    json_t *checks;
    bool ended;
    Problem *problem;
} CheckListReply;

static bool on_event(const char *name, const json_t *event, void *context) {
    CheckListReply *listing = context;
    json_t *checks = json_object_get(event, "checks");
    if (!text_equal(name, "checks") || listing->checks || !json_array_size(checks))
        return false;
    for (size_t i = 0; i < json_array_size(checks); i++)
        if (!json_get_text(json_array_get(checks, i), "name"))
            return false;
    listing->checks = json_incref(checks);
    return true;
}

static void on_end(const WorkerEnd *end, void *context) {
    CheckListReply *listing = context;
    char *stderr_tail = worker_stderr_tail(end);
    if (!listing->checks)
        problem_set(
            listing->problem, "gpuvet-worker %s%s%s", end->how, stderr_tail,
            strstr(stderr_tail, "libOpenCL") ? "; install an OpenCL loader, such as ocl-icd-libopencl1" : "");
    free(stderr_tail);
    listing->ended = true;
}

json_t *check_list_load(Problem *problem) {
    static const WorkerHandlers handlers = {on_event, on_end};
    sd_event *loop;
    int error = sd_event_new(&loop);
    if (error < 0) {
        problem_set(problem, "cannot make an event loop: %s", strerror(-error));
        return NULL;
    }
    sigset_t child, before;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child, &before);

    CheckListReply listing = {.problem = problem};
    Worker *worker = worker_open(loop, NULL, "checks", NULL, &handlers, &listing);
    worker_set_deadline(worker, LISTING_LIMIT_NS);
    while (!listing.ended && (error = sd_event_run(loop, UINT64_MAX)) >= 0)
        continue;
    if (error < 0)
        problem_set(problem, "cannot wait for gpuvet-worker: %s", strerror(-error));
    worker_close(worker);
    sd_event_unref(loop);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return listing.checks;
}

static bool glob_matches(const char *glob, const json_t *check) {
    const char *family = json_get_text(check, "family");
    return fnmatch(glob, json_get_text(check, "name"), FNM_CASEFOLD) == 0 ||
           (family && strcasecmp(glob, family) == 0);
}

static bool is_in_profile(const json_t *check, Profile profile) {
    const json_t *profiles = json_object_get(check, "profiles");
    for (size_t i = 0; i < json_array_size(profiles); i++)
        if (text_equal(json_string_value(json_array_get(profiles, i)), profile_name(profile)))
            return true;
    return false;
}

static bool glob_finds_check(const json_t *check_list, Profile profile, const char *glob, Problem *problem) {
    bool in_other_profile = false;
    for (size_t i = 0; i < json_array_size(check_list); i++) {
        const json_t *check = json_array_get(check_list, i);
        if (glob_matches(glob, check) && is_in_profile(check, profile))
            return true;
        in_other_profile |= glob_matches(glob, check);
    }
    if (in_other_profile)
        return problem_set(problem,
                           "no check of the profile %s matches '%.60s'; choose the --profile that 'gpuvet "
                           "checks' gives for it",
                           profile_name(profile), glob);
    return problem_set(problem, "no check matches '%.60s'; 'gpuvet checks' lists them", glob);
}

bool check_list_select(const json_t *check_list, Profile profile, const TextList *globs, TextList *names,
                       Problem *problem) {
    size_t glob_count = globs ? globs->count : 0;
    for (size_t g = 0; g < glob_count; g++)
        if (!glob_finds_check(check_list, profile, globs->items[g], problem))
            return false;
    for (size_t i = 0; i < json_array_size(check_list); i++) {
        const json_t *check = json_array_get(check_list, i);
        bool wanted = !glob_count;
        for (size_t g = 0; g < glob_count; g++)
            wanted |= glob_matches(globs->items[g], check);
        if (wanted && is_in_profile(check, profile))
            text_list_add(names, json_get_text(check, "name"));
    }
    return true;
}

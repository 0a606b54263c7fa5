/* Calls the runner as the daemon does: runs the RunRequest that its argument gives as JSON, and prints the
 * run. SIGUSR1 interrupts it. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/util/log.h"
#include "runner/run/runner.h"

static void on_run(Run *run, pid_t stuck_worker, void *loop) {
    json_t *json = run_to_json(run, RUN_WITH_RESULTS);
    json_object_set_new(json, "stuck_worker", json_integer(stuck_worker));
    Run *copy = run_copy(run, RUN_WITH_RESULTS);
    run_free(run);
    for (size_t i = 0; i < copy->result_count; i++) {
        const Result *result = &copy->results[i];
        json_t *passed = json_array();
        for (const VariantResult *each = result->variants; each < result->variants + result->variant_count;
             each++)
            if (each->outcome == OUTCOME_PASS)
                json_array_append_new(passed, json_text(each->name ? each->name : ""));
        json_object_set_new(json_array_get(json_object_get(json, "results"), i), "passed_variants", passed);
    }
    json_dumpf(json, stdout, 0);
    json_decref(json);
    run_free(copy);
    sd_event_exit(loop, EXIT_SUCCESS);
}

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *info, void *runner) {
    (void)source;
    (void)info;
    runner_interrupt(runner, "the test asked for it");
    return 0;
}

static int carry_out(const RunRequest *request) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    sd_event *loop;
    if (sd_event_new(&loop) < 0)
        return EXIT_FAILURE;
    Runner *runner = runner_open(loop, request, on_run, loop);
    sd_event_add_signal(loop, NULL, SIGUSR1, on_signal, runner);
    int status = sd_event_loop(loop);
    runner_close(runner);
    sd_event_unref(loop);
    return status;
}

int main(int argc, char **argv) {
    json_t *json = argc == 2 ? json_loads(argv[1], 0, NULL) : NULL;
    Device device;
    Problem problem = {"usage: run-request REQUEST"};
    KnownDefects *defects = device_from_json(json_object_get(json, "device"), &device)
                                ? known_defects_open(json_get_text(json, "defects"), &problem)
                                : NULL;
    TextList checks = {0};
    for (size_t i = 0; i < json_array_size(json_object_get(json, "checks")); i++)
        text_list_add(&checks, json_string_value(json_array_get(json_object_get(json, "checks"), i)));
    Profile profile = PROFILE_QUICK;
    if (json_get_text(json, "profile"))
        profile_parse(json_get_text(json, "profile"), &profile, &problem);
    int status = EXIT_FAILURE;
    if (defects)
        status = carry_out(&(RunRequest){.device = &device,
                                         .profile = profile,
                                         .units = unit_set_from_json(json_object_get(json, "units")),
                                         .seed = 1,
                                         .checks = &checks,
                                         .defects = defects,
                                         .timeout_ns = json_get_integer(json, "timeout_ns", 0),
                                         .only_check = json_get_text(json, "only_check"),
                                         .only_variant = json_get_text(json, "only_variant"),
                                         .unoptimised = json_is_true(json_object_get(json, "unoptimised")),
                                         .max_timeouts = (unsigned)json_get_integer(json, "max_timeouts", 0),
                                         .marker = json_get_text(json, "marker"),
                                         .avoid = json_object_get(json, "avoid")});
    else
        log_error("%s", problem.text);
    text_list_clear(&checks);
    known_defects_close(defects);
    json_decref(json);
    return status;
}

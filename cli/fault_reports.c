#include "cli/fault_reports.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/repeat_flags.h"
#include "cli/report_folder.h"
#include "common/model/protocol.h"
#include "common/util/log.h"

enum { RERUNS = 3 };

static const char *find_description(const json_t *catalogue, const char *check) {
    for (size_t i = 0; i < json_array_size(catalogue); i++)
        if (text_equal(json_get_text(json_array_get(catalogue, i), "name"), check))
            return json_get_text(json_array_get(catalogue, i), "description");
    return NULL;
}

/* Shrinking has already measured how often a wrong answer repeats, and a device that hung is not run again.
 */
static bool needs_reruns(const Run *run, const Result *fault) {
    const json_t *shrinking = json_object_get(fault->evidence, "shrinking");
    /* Generated kernels bring their own cases, and cannot be run again by name. */
    bool is_check = shrinking || text_equal(fault->phase, PHASE_OPEN);
    return is_check && !run->counts.outcomes[OUTCOME_TIMEOUT] && !*run->details.interrupted &&
           !profile_has_duration(run->profile) &&
           (fault->outcome != OUTCOME_FAIL || !json_object_get(shrinking, "total"));
}

/* `*halted` is set once a signal has come, or a rerun has hung. */
static json_t *rerun(const FaultReportOptions *options, const Run *run, const Result *fault, bool *halted) {
    RunRequest request = options->request;
    request.only_check = fault->check;
    request.only_variant = fault->variant;
    request.thorough = false;
    int failed = 0, total = 0;
    for (int i = 0; i < RERUNS && !*halted; i++) {
        MultiRun again;
        multi_run_execute(&again, options->loop, request, &run->device, 1);
        *halted = !again.run_count || again.runs[0]->counts.outcomes[OUTCOME_TIMEOUT];
        if (again.run_count && run_tested_anything(again.runs[0])) {
            total++;
            failed += again.runs[0]->results[0].outcome == fault->outcome;
        }
        multi_run_clear(&again);
    }
    return total ? json_pack("{si si}", "failed", failed, "total", total) : json_null();
}

static json_t *describe_run(const Run *run) {
    json_t *json = run_to_json(run, RUN_WITHOUT_RESULTS);
    json_object_set_new(json, "device", device_to_json(&run->device));
    json_object_set_new(json, "limits", device_limits_to_json(&run->device.limits));
    return json;
}

static json_t *cause_of(const char *kind, const char *reason) {
    return json_pack("{ss ss}", "kind", kind, "reason", reason);
}

/* Only a guess: the daemon also tries a second card, and a build with the optimiser off. */
static json_t *guess_cause(const Result *fault) {
    const json_t *shrinking = json_object_get(fault->evidence, "shrinking");
    int64_t failed = json_get_integer(shrinking, "failed", 0),
            total = json_get_integer(shrinking, "total", 0);
    if (fault->known_id)
        return cause_of("driver", "this driver is known for it");
    if (fault->units.count)
        return cause_of("card", "the other compute units give another answer for the same code and inputs");
    if (text_equal(fault->phase, PHASE_BUILD))
        return cause_of("compiler", "it came while the kernels were built, before any ran");
    if (fault->outcome != OUTCOME_FAIL || total < RERUNS)
        return json_null();
    return failed < total
               ? cause_of("card", "probably the card, since the same work is only sometimes wrong")
               : cause_of("unknown", "it came every time, as a driver's bug or a stuck bit does. If the "
                                     "reproducer fails on a second card too, it is the driver");
}

static json_t *describe_fault(const FaultReportOptions *options, const MultiRun *multi, const Run *run,
                              const Result *fault) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    char *flags = repeat_flags(multi, fault, options->anonymous);
    json_t *subject = result_to_json(fault);
    json_object_update_new(
        subject,
        json_pack("{so so so so so}", "host", json_text(host), "run", describe_run(run), "description",
                  json_text(find_description(options->catalogue, fault->check)), "cause", guess_cause(fault),
                  "replay",
                  json_sprintf("gpuvet run --devices %s --check %s --profile %s --seed 0x%016" PRIx64 "%s",
                               options->anonymous ? "all" : run->device.id, fault->check,
                               profile_name(run->profile), run->seed, flags)));
    free(flags);
    return subject;
}

/* Generated kernels give several faults of one check. */
static char *folder_for(const FaultReportOptions *options, const Run *run, size_t device_number,
                        const Result *fault) {
    size_t earlier = 0;
    for (const Result *other = run->results; other < fault; other++)
        earlier += outcome_is_fault(other->outcome) && text_equal(other->check, fault->check);
    Text path = {0};
    if (options->anonymous)
        text_printf(&path, "%s/device-%zu/%s", options->folder, device_number, fault->check);
    else
        text_printf(&path, "%s/%s/%s", options->folder, run->device.id, fault->check);
    if (earlier)
        text_printf(&path, "-%zu", earlier + 1);
    return text_take(&path);
}

static bool write_fault(const FaultReportOptions *options, const MultiRun *multi, const char *folder,
                        const Run *run, const Result *fault, bool *halted) {
    Problem problem;
    json_t *subject = describe_fault(options, multi, run, fault);
    if (needs_reruns(run, fault))
        json_object_set_new(subject, "reruns", rerun(options, run, fault, halted));
    char *check_file;
    bool written = report_folder_write(folder, subject, options->anonymous, &check_file, &problem);
    if (written)
        fprintf(stderr, "Wrote %s/report.md%s\n", folder,
                json_object_get(fault->evidence, "case") ? " and reproducer.c" : "");
    else
        log_error("%s", problem.text);
    if (written && check_file)
        fprintf(stderr, "Wrote %s/%s\n", folder, check_file);
    free(check_file);
    json_decref(subject);
    return written;
}

bool fault_reports_write(const FaultReportOptions *options, const MultiRun *multi) {
    bool written = true, halted = false;
    for (size_t i = 0; i < multi->run_count; i++) {
        const Run *run = multi->runs[i];
        for (const Result *fault = run->results; fault < run->results + run->result_count; fault++) {
            if (!outcome_is_fault(fault->outcome))
                continue;
            char *folder = folder_for(options, run, i + 1, fault);
            written &= write_fault(options, multi, folder, run, fault, &halted);
            free(folder);
        }
    }
    return written;
}

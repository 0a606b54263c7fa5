#include "daemon/api/qualify.h"

#include <inttypes.h>

#include "common/util/duration.h"
#include "common/util/random.h"
#include "daemon/schedule/qualifying.h"
#include "runner/qualify/reference.h"

static Answer stop(const CommandCall *call, int64_t id) {
    if (!call->scheduler->qualification)
        return answer_refusal(HTTP_CONFLICT, "no qualification is under way");
    qualification_stop(call->scheduler->qualification, QUALIFY_STOPPED);
    return answer_with(HTTP_ACCEPTED, json_pack("{sI}", "id", (json_int_t)id),
                       "qualification %" PRId64 " is stopping", id);
}

/* A zeroed answer unless something keeps it from beginning. */
static Answer find_obstacle(const CommandCall *call, int64_t last_id) {
    if (call->scheduler->qualification)
        return answer_refusal(HTTP_CONFLICT,
                              "qualification %" PRId64 " is under way; wait for it, or stop it", last_id);
    const Hold *hold = holds_find(&call->rig->holds, NULL);
    FOR_EACH_DEVICE(device, call->rig) {
        if (!hold && device->selected && command_means(call, device))
            hold = rig_hold_on(call->rig, device);
    }
    if (hold)
        return answer_refusal(HTTP_CONFLICT, "the hold '%s' pauses %s; wait for its job, or resume it",
                              hold->name, *hold->devices ? hold->devices : "the rig");
    return call->rig->discovered
               ? (Answer){0}
               : answer_refusal(HTTP_CONFLICT, "the drivers are still listing their devices; try again soon");
}

static Answer begin(CommandCall *call, const json_t *reference, int64_t id) {
    const CommandArgs *args = &call->args;
    Problem problem;
    QualifyRequest request = {.duration_ns = args->duration_ns,
                              .seed = random_fresh_seed(),
                              .catalogue = call->setup->catalogue,
                              .globs = &args->checks,
                              .id = id,
                              .quick_checks = &call->setup->checks[PROFILE_QUICK],
                              .against = reference,
                              .note = args->note,
                              .is_of_all_cards = !*args->devices,
                              .expected_gpus = call->rig->config->expected_gpus};
    Qualification *qualification = qualification_open(&request, call->now, &problem);
    if (!qualification || !qualifying_add_cards(call->rig, qualification, args->devices, &problem)) {
        qualification_close(qualification);
        return answer_refusal(HTTP_BAD_REQUEST, "%s", problem.text);
    }
    if (!qualification_card(qualification, 0)) {
        qualification_close(qualification);
        return answer_refusal(HTTP_CONFLICT, "the daemon has no such device to test; see 'gpuvet status'");
    }
    qualifying_begin(call->scheduler, qualification, call->now);
    bool leaves_incidents = !*args->note && incident_list_count(call->rig->incidents, NULL);
    return answer_with(HTTP_ACCEPTED, json_pack("{sI}", "id", (json_int_t)id),
                       "qualification %" PRId64 " has begun, and takes about %s%s", id,
                       duration_format(qualification_duration_ns(qualification)).text,
                       leaves_incidents ? "; without a note it closes no incident" : "");
}

Answer qualify_command_run(CommandCall *call) {
    int64_t last_id = json_get_integer(call->rig->qualification, "id", 0);
    if (call->args.stop)
        return stop(call, last_id);
    Problem problem;
    json_t *reference = call->args.against ? qualify_reference_read(call->args.against, &problem) : NULL;
    if (call->args.against && !reference)
        return answer_refusal(HTTP_BAD_REQUEST, "against: %s", problem.text);
    Answer answer = find_obstacle(call, last_id);
    if (!answer.status)
        answer = begin(call, reference, last_id + 1);
    json_decref(reference);
    return answer;
}

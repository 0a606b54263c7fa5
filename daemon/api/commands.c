#include "daemon/api/commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "daemon/api/incident_actions.h"
#include "daemon/api/qualify.h"
#include "daemon/api/replay.h"
#include "runner/run/check_list.h"

/* A zeroed answer unless the selector has a mistake. */
static Answer check_selector(const CommandCall *command, bool is_hold) {
    const char *selector = command->args.devices;
    Problem problem;
    if (!*selector)
        return (Answer){0};
    bool selects_any = false;
    FOR_EACH_DEVICE(device, command->rig) {
        selects_any |= command_means(command, device);
    }
    /* Until the drivers have answered for the first time, a term may name a device that is yet to be seen. */
    bool may_be_early = !command->rig->discovered && is_hold;
    if (!may_be_early && rig_finds_unmatched_term(command->rig, selector, &problem) && selects_any)
        return answer_refusal(HTTP_NOT_FOUND, "%s", problem.text);
    return selects_any || may_be_early
               ? (Answer){0}
               : answer_refusal(HTTP_NOT_FOUND, "'%s' selects no device; 'gpuvet status' lists them",
                                selector);
}

static bool selects_checks(const CommandCall *command, Profile profile, Problem *problem) {
    TextList checks = {0};
    bool valid =
        check_list_select(command->setup->catalogue, profile, &command->args.checks, &checks, problem);
    text_list_clear(&checks);
    return valid;
}

static bool names_quarantine(const CommandCall *command) {
    const TextList *checks = &command->args.checks;
    FOR_EACH_DEVICE(device, command->rig)
        if (command_means(command, device) && checks->count == 1 &&
            device_record_find_quarantine(&device->record, checks->items[0]))
            return true;
    return false;
}

static bool read_trigger(const CommandCall *command, Task *task, Problem *problem) {
    const CommandArgs *args = &command->args;
    *task = (Task){.kind = TASK_TRIGGER,
                   .seed = args->has_seed ? args->seed : random_fresh_seed(),
                   .duration_ns = args->duration_ns,
                   .trigger = {args->checks, args->force}};
    if (*args->profile && !profile_parse(args->profile, &task->profile, problem))
        return false;
    /* A quarantine's notice suggests a trigger with no profile, so that must work for a check of deep too. */
    if (task->profile == PROFILE_QUICK && names_quarantine(command))
        task->profile = setup_first_profile(command->setup, args->checks.items[0]);
    if (args->duration_ns && !profile_has_duration(task->profile))
        return problem_set(problem, "only the profiles soak, hunt and fuzz take a duration");
    if (!task->duration_ns)
        task->duration_ns = task->profile == PROFILE_FUZZ   ? command->setup->config.fuzz.duration_ns
                            : task->profile == PROFILE_HUNT ? command->setup->config.hunt.duration_ns
                                                            : profile_default_duration_ns(task->profile);
    return selects_checks(command, task->profile, problem);
}

/* Gives each device that is meant a copy of the task. `what` names it, as "a quick run". */
static Answer queue(CommandCall *command, const Task *task, const char *what) {
    FOR_EACH_DEVICE(device, command->rig)
        if (command_means(command, device) &&
            scheduler_of(command->scheduler, device)->queued_count >= MAX_TRIGGERS)
            return answer_refusal(HTTP_TOO_MANY,
                                  "%d runs are waiting for %s already; try again when they are over",
                                  MAX_TRIGGERS, device_label(&device->identity.device).text);
    json_t *queued = json_array();
    size_t waiting = 0;
    FOR_EACH_DEVICE(device, command->rig) {
        if (!command_means(command, device) || !device->selected || device->presence == PRESENCE_ABSENT)
            continue;
        scheduler_enqueue(command->scheduler, device, task);
        json_array_append_new(queued, json_string(device->identity.device.id));
        waiting += holds_find(&command->rig->holds, &device->identity.device) || device->record.stuck_worker;
    }
    size_t count = json_array_size(queued);
    if (count)
        return answer_with(HTTP_ACCEPTED,
                           json_pack("{so so ss so*}", "queued", queued, "seed",
                                     json_sprintf("0x%016" PRIx64, task->seed), "profile",
                                     profile_name(task->profile), "replayed",
                                     task->kind == TASK_REPLAY ? json_integer(task->replay.result) : NULL),
                           "%s is queued on %zu device%s%s", what, count, text_plural(count),
                           waiting ? "; it waits where one is paused or stuck" : "");
    json_decref(queued);
    return answer_refusal(HTTP_CONFLICT, "no such device is both present and selected; see 'gpuvet status'");
}

static Answer trigger(CommandCall *command) {
    Task task;
    Problem problem;
    char what[32];
    if (!read_trigger(command, &task, &problem))
        return answer_refusal(HTTP_BAD_REQUEST, "%s", problem.text);
    snprintf(what, sizeof what, "a %s run", profile_name(task.profile));
    return queue(command, &task, what);
}

static Answer queue_replay(CommandCall *command, const Task *task) {
    char what[sizeof task->replay.target.check + 16];
    if (!*command->args.devices) {
        command->only = json_get_text_or_empty(command->recipe, "device");
        const RigDevice *own = rig_find(command->rig, command->only);
        if (!own || !own->selected || own->presence == PRESENCE_ABSENT)
            return answer_refusal(HTTP_CONFLICT,
                                  "the result's device, %s, is missing or not selected; name other devices",
                                  command->only);
    }
    snprintf(what, sizeof what, "a replay of %s", task->replay.target.check);
    return queue(command, task, what);
}

static Answer replay(CommandCall *command) {
    Task task;
    Problem problem;
    Answer answer = replay_make_task(command->setup, command->recipe, &task, &problem)
                        ? queue_replay(command, &task)
                        : answer_refusal(HTTP_CONFLICT, "%s", problem.text);
    task_clear(&task);
    return answer;
}

static const char *hold_name(const CommandCall *command) {
    return *command->args.hold ? command->args.hold : "manual";
}

/* The hold of the same name, if the new one would take its place and set free a device that it pauses. */
static const Hold *find_narrowed_hold(const CommandCall *command) {
    const Holds *holds = &command->rig->holds;
    for (const Hold *hold = holds->items; hold < holds->items + holds->count; hold++) {
        if (!text_equal(hold->name, hold_name(command)))
            continue;
        FOR_EACH_DEVICE(device, command->rig)
            if (hold_covers(hold, &device->identity.device) && !command_means(command, device))
                return hold;
    }
    return NULL;
}

static Answer pause_devices(CommandCall *command) {
    const CommandArgs *args = &command->args;
    const Hold *narrowed = find_narrowed_hold(command);
    if (narrowed)
        return answer_refusal(
            HTTP_CONFLICT,
            "the hold '%s' already pauses %s; give this one another name with --hold, or resume that first",
            narrowed->name, *narrowed->devices ? narrowed->devices : "the rig");
    Hold hold = {.since = command->now.wall};
    if (args->duration_ns)
        hold_set_duration(&hold, args->duration_ns, command->now);
    text_copy_line(hold.name, sizeof hold.name, hold_name(command));
    memcpy(hold.devices, args->devices, sizeof hold.devices);
    memcpy(hold.reason, args->reason, sizeof hold.reason);
    if (!holds_put(&command->rig->holds, &hold))
        return answer_refusal(HTTP_TOO_MANY, "there are %d holds already; resume some", MAX_HOLDS);
    log_lines_add(&command->rig->log, (LogFields){0}, "the hold '%s' pauses %s", hold.name,
                  *hold.devices ? hold.devices : "the rig");
    return answer_with(HTTP_OK, json_pack("{so}", "hold", hold_to_json(&hold)), "paused by the hold '%s'%s%s",
                       hold.name, hold.until ? " until " : "",
                       hold.until ? clock_format(hold.until).text : "");
}

static Answer resume(CommandCall *command) {
    Holds *holds = &command->rig->holds;
    if (!holds_lift(holds, hold_name(command)))
        return answer_refusal(HTTP_NOT_FOUND, "there is no hold '%s'; 'gpuvet status' lists them",
                              hold_name(command));
    log_lines_add(&command->rig->log, (LogFields){0}, "the hold '%s' is lifted", hold_name(command));
    return answer_with(HTTP_OK, json_pack("{so}", "holds", holds_to_json(holds)), "the hold '%s' is lifted%s",
                       hold_name(command), holds->count ? "; others stand" : "");
}

static Answer forget(CommandCall *command) {
    Rig *rig = command->rig;
    if (!*command->args.devices)
        return answer_refusal(HTTP_BAD_REQUEST, "name the devices to forget");
    json_t *forgotten = json_array();
    for (size_t i = rig->device_count; i-- > 0;) {
        RigDevice *device = &rig->devices[i];
        if (command_means(command, device) && device->presence == PRESENCE_ABSENT &&
            !scheduler_of(command->scheduler, device)->task.kind) {
            json_array_insert_new(forgotten, 0, json_string(device->identity.device.id));
            scheduler_forget(command->scheduler, device, command->now.wall);
        }
    }
    size_t count = json_array_size(forgotten);
    if (count)
        return answer_with(HTTP_OK, json_pack("{so}", "forgotten", forgotten),
                           "%zu device%s forgotten; the history stays", count, count == 1 ? " is" : "s are");
    json_decref(forgotten);
    return answer_refusal(
        HTTP_CONFLICT,
        "only a missing device can be forgotten; to stop testing one, add !ID to the devices setting");
}

Answer command_run(Setup *setup, Scheduler *scheduler, const char *name, const json_t *body, Moment now) {
    static const struct {
        const char *name, *members;
        Answer (*run)(CommandCall *command);
    } commands[] = {{"trigger", "profile, devices, checks, seed, duration, force", trigger},
                    {"replay", "devices", replay},
                    {"qualify", "devices, duration, note, against, checks, stop", qualify_command_run},
                    {"pause", "hold, devices, for, reason", pause_devices},
                    {"resume", "hold", resume},
                    {"clear", "incident, devices, note", incident_actions_clear},
                    {"accept", "incident, devices, note, undo, entry", incident_actions_accept},
                    {"acknowledge", "", incident_actions_acknowledge},
                    {"forget", "devices", forget}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!text_equal(name, commands[i].name))
            continue;
        CommandCall command = {.setup = setup, .scheduler = scheduler, .rig = scheduler->rig, .now = now};
        if (commands[i].run == replay) {
            command.recipe = json_object_get(body, "recipe");
            body = json_object_get(body, "body");
        }
        Problem problem;
        Answer answer = command_args_read(body, commands[i].members, &command.args, &problem)
                            ? check_selector(&command, commands[i].run == pause_devices)
                            : answer_refusal(HTTP_BAD_REQUEST, "%s", problem.text);
        if (!answer.status)
            answer = commands[i].run(&command);
        text_list_clear(&command.args.checks);
        return answer;
    }
    return answer_refusal(HTTP_NOT_FOUND, "there is no command '%s'", name);
}

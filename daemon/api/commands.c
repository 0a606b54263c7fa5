#include "daemon/api/commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"
#include "common/util/clock.h"
#include "daemon/api/replay.h"
#include "daemon/incidents/accept_defect.h"
#include "runner/run/check_list.h"

typedef struct {
    Setup *setup;
    Scheduler *scheduler;
    Rig *rig;
    CommandArgs args;
    const json_t *recipe; /* of a replay */
    const char *only;     /* the id of the one device that is meant, or NULL */
    Moment now;
} Command;

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* With no selector, every device. */
static bool is_meant(const Command *command, const RigDevice *device) {
    if (command->only)
        return text_equal(command->only, device->identity.device.id);
    return !*command->args.devices || selector_matches(command->args.devices, &device->identity.device);
}

static bool means_any(const Command *command) {
    FOR_EACH_DEVICE(device, command->rig)
        if (is_meant(command, device))
            return true;
    return false;
}

static Answer refuse_selector(const Command *command) {
    return answer_refusal(HTTP_NOT_FOUND, "'%s' selects no device; 'gpuvet status' lists them",
                          command->args.devices);
}

static bool selects_checks(const Command *command, Profile profile, Problem *problem) {
    TextList checks = {0};
    bool valid =
        check_list_select(command->setup->catalogue, profile, &command->args.checks, &checks, problem);
    text_list_clear(&checks);
    return valid;
}

static bool names_quarantine(const Command *command) {
    const TextList *checks = &command->args.checks;
    FOR_EACH_DEVICE(device, command->rig)
        if (is_meant(command, device) && checks->count == 1 &&
            device_record_find_quarantine(&device->record, checks->items[0]))
            return true;
    return false;
}

static bool read_trigger(const Command *command, Task *task, Problem *problem) {
    const CommandArgs *args = &command->args;
    *task = (Task){.kind = TASK_TRIGGER,
                   .seed = args->has_seed ? args->seed : random_fresh_seed(),
                   .duration_ns = args->duration_ns,
                   .trigger.globs = args->checks};
    if (*args->profile && !profile_parse(args->profile, &task->profile, problem))
        return false;
    /* A quarantine's notice suggests a trigger with no profile, so that must work for a check of deep too. */
    if (task->profile == PROFILE_QUICK && names_quarantine(command))
        task->profile = setup_first_profile(command->setup, args->checks.items[0]);
    if (args->duration_ns && !profile_has_duration(task->profile))
        return problem_set(problem, "only the profiles soak and fuzz take a duration");
    if (!task->duration_ns)
        task->duration_ns = task->profile == PROFILE_FUZZ ? command->setup->config.fuzz.duration_ns
                                                          : profile_default_duration_ns(task->profile);
    return selects_checks(command, task->profile, problem);
}

/* Gives each device that is meant a copy of the task. `what` names it, as "a quick run". */
static Answer queue(Command *command, const Task *task, const char *what) {
    FOR_EACH_DEVICE(device, command->rig)
        if (is_meant(command, device) &&
            scheduler_of(command->scheduler, device)->queued_count >= MAX_TRIGGERS)
            return answer_refusal(HTTP_TOO_MANY,
                                  "%d runs are waiting for %s already; try again when they are over",
                                  MAX_TRIGGERS, device->identity.device.id);
    json_t *queued = json_array();
    size_t waiting = 0;
    FOR_EACH_DEVICE(device, command->rig) {
        if (!is_meant(command, device) || !device->selected || device->presence == PRESENCE_ABSENT)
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
                           "%s is queued on %zu device%s%s", what, count, plural(count),
                           waiting ? "; it waits where one is paused or stuck" : "");
    json_decref(queued);
    return *command->args.devices && !means_any(command)
               ? refuse_selector(command)
               : answer_refusal(HTTP_CONFLICT,
                                "no such device is both present and selected; see 'gpuvet status'");
}

static Answer trigger(Command *command) {
    Task task;
    Problem problem;
    char what[32];
    if (!read_trigger(command, &task, &problem))
        return answer_refusal(HTTP_BAD_REQUEST, "%s", problem.text);
    snprintf(what, sizeof what, "a %s run", profile_name(task.profile));
    return queue(command, &task, what);
}

static Answer queue_replay(Command *command, const Task *task) {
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

static Answer replay(Command *command) {
    Task task;
    Problem problem;
    Answer answer = replay_make_task(command->setup, command->recipe, &task, &problem)
                        ? queue_replay(command, &task)
                        : answer_refusal(HTTP_CONFLICT, "%s", problem.text);
    task_clear(&task);
    return answer;
}

static const char *hold_name(const Command *command) {
    return *command->args.hold ? command->args.hold : "manual";
}

/* The hold of the same name, if the new one would take its place and set free a device that it pauses. */
static const Hold *find_narrowed_hold(const Command *command) {
    const Holds *holds = &command->rig->holds;
    for (const Hold *hold = holds->items; hold < holds->items + holds->count; hold++) {
        if (!text_equal(hold->name, hold_name(command)))
            continue;
        FOR_EACH_DEVICE(device, command->rig)
            if (hold_covers(hold, &device->identity.device) && !is_meant(command, device))
                return hold;
    }
    return NULL;
}

static Answer pause_devices(Command *command) {
    const CommandArgs *args = &command->args;
    if (*args->devices && command->rig->discovered && !means_any(command))
        return refuse_selector(command);
    const Hold *narrowed = find_narrowed_hold(command);
    if (narrowed)
        return answer_refusal(
            HTTP_CONFLICT,
            "the hold '%s' already pauses %s; give this one another name with --hold, or resume that first",
            narrowed->name, *narrowed->devices ? narrowed->devices : "the rig");
    Hold hold = {.since = command->now.wall,
                 .until =
                     args->duration_ns ? command->now.wall + (args->duration_ns - 1) / NS_PER_SECOND + 1 : 0};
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

static Answer resume(Command *command) {
    Holds *holds = &command->rig->holds;
    if (!holds_lift(holds, hold_name(command)))
        return answer_refusal(HTTP_NOT_FOUND, "there is no hold '%s'; 'gpuvet status' lists them",
                              hold_name(command));
    log_lines_add(&command->rig->log, (LogFields){0}, "the hold '%s' is lifted", hold_name(command));
    return answer_with(HTTP_OK, json_pack("{so}", "holds", holds_to_json(holds)), "the hold '%s' is lifted%s",
                       hold_name(command), holds->count ? "; others stand" : "");
}

/* A zeroed answer if the incident or the devices that are named exist. */
static Answer check_subject(const Command *command) {
    const CommandArgs *args = &command->args;
    if (!args->incident == !*args->devices)
        return answer_refusal(HTTP_BAD_REQUEST, "name either an incident or devices, such as 'all'");
    if (args->incident && !incident_list_find(command->rig->incidents, args->incident))
        return answer_refusal(HTTP_NOT_FOUND,
                              "no incident %" PRId64 " is open; 'gpuvet status' lists those that are",
                              args->incident);
    return args->incident || means_any(command) ? (Answer){0} : refuse_selector(command);
}

static bool is_subject(const Command *command, const RigDevice *device, const Incident *incident) {
    return command->args.incident ? incident_facts(incident)->id == command->args.incident
                                  : is_meant(command, device);
}

static Answer clear(Command *command) {
    Answer refusal = check_subject(command);
    if (refusal.status)
        return refusal;
    if (!*command->args.note)
        return answer_refusal(HTTP_BAD_REQUEST, "give a note that says what was done about the fault");
    json_t *cleared = json_array();
    FOR_EACH_DEVICE(device, command->rig) {
        IncidentList *incidents = command->rig->incidents;
        size_t before = rig_incident_count(command->rig, device);
        const Incident *incident;
        for (size_t i = 0; (incident = incident_list_at(incidents, device->identity.device.id, i));) {
            if (!is_subject(command, device, incident)) {
                i++;
                continue;
            }
            json_array_append_new(cleared, json_integer(incident_facts(incident)->id));
            incident_list_end(incidents, incident_facts(incident)->id, "cleared", command->args.note,
                              command->now.wall);
        }
        if (before && !rig_incident_count(command->rig, device))
            scheduler_start_afresh(command->scheduler, device, command->now);
    }
    size_t count = json_array_size(cleared);
    return answer_with(HTTP_OK, json_pack("{so}", "cleared", cleared), "%zu incident%s cleared", count,
                       count == 1 ? " is" : "s are");
}

/* Gives the status of a failure, with the problem set; or 0. */
static unsigned accept_incident(const Command *command, const RigDevice *device, const Incident *incident,
                                json_t *accepted, Problem *problem) {
    DefectEntry entry;
    if (!accept_defect_draft(incident, &device->identity.device, command->args.note, &entry, problem))
        return HTTP_CONFLICT;
    char *folder = xasprintf("%s/" ACCEPTED_DEFECTS_FOLDER, command->setup->config.state_dir);
    char *path = accept_defect_write(&entry, folder, problem);
    bool loaded = path && setup_add_defects(command->setup, path, problem);
    if (loaded)
        json_array_append_new(accepted,
                              json_pack("{sI so so}", "incident", (json_int_t)incident_facts(incident)->id,
                                        "file", json_text(path), "entry", json_text(entry.text)));
    free(path);
    free(folder);
    free(entry.text);
    return loaded ? 0 : HTTP_SERVER_ERROR;
}

static Answer accept_as_usual(Command *command) {
    Answer refusal = check_subject(command);
    if (refusal.status)
        return refusal;
    json_t *accepted = json_array(), *baselines = json_array();
    Problem problem = {"there is no open incident and nothing slow to accept"};
    unsigned failure = 0;
    FOR_EACH_DEVICE(device, command->rig) {
        const Incident *incident;
        for (size_t i = 0;
             (incident = incident_list_at(command->rig->incidents, device->identity.device.id, i)); i++)
            if (is_subject(command, device, incident)) {
                unsigned status = accept_incident(command, device, incident, accepted, &problem);
                failure = status ? status : failure;
            }
        if (!command->args.incident && is_meant(command, device) &&
            device_record_accept_speed(&device->record)) {
            json_array_append_new(baselines, json_string(device->identity.device.id));
            log_lines_add(&command->rig->log, (LogFields){.device = device->identity.device.id},
                          "the present speed of %s is its new baseline", device->identity.device.id);
        }
    }
    rig_take_known_defects(command->rig, command->setup->defects, command->now.wall);
    size_t defects = json_array_size(accepted), speeds = json_array_size(baselines);
    json_t *json = json_pack("{so so}", "accepted", accepted, "baselines", baselines);
    if (defects || speeds)
        return answer_with(HTTP_OK, json, "accepted %zu known defect%s and the speed of %zu device%s%s%s",
                           defects, plural(defects), speeds, plural(speeds), failure ? "; but " : "",
                           failure ? problem.text : "");
    json_decref(json);
    return answer_refusal(failure ? failure : HTTP_CONFLICT, "%s", problem.text);
}

static Answer forget(Command *command) {
    Rig *rig = command->rig;
    if (!*command->args.devices)
        return answer_refusal(HTTP_BAD_REQUEST, "name the devices to forget");
    if (!means_any(command))
        return refuse_selector(command);
    json_t *forgotten = json_array();
    for (size_t i = rig->device_count; i-- > 0;) {
        RigDevice *device = &rig->devices[i];
        if (is_meant(command, device) && device->presence == PRESENCE_ABSENT &&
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
        Answer (*run)(Command *command);
    } commands[] = {{"trigger", "profile, devices, checks, seed, duration", trigger},
                    {"replay", "devices", replay},
                    {"pause", "hold, devices, for, reason", pause_devices},
                    {"resume", "hold", resume},
                    {"clear", "incident, devices, note", clear},
                    {"accept", "incident, devices, note", accept_as_usual},
                    {"forget", "devices", forget}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!text_equal(name, commands[i].name))
            continue;
        Command command = {.setup = setup, .scheduler = scheduler, .rig = scheduler->rig, .now = now};
        if (commands[i].run == replay) {
            command.recipe = json_object_get(body, "recipe");
            body = json_object_get(body, "body");
        }
        Problem problem;
        Answer answer = command_args_read(body, commands[i].members, &command.args, &problem)
                            ? commands[i].run(&command)
                            : answer_refusal(HTTP_BAD_REQUEST, "%s", problem.text);
        text_list_clear(&command.args.checks);
        return answer;
    }
    return answer_refusal(HTTP_NOT_FOUND, "there is no command '%s'", name);
}

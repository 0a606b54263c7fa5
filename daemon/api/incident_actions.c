#include "daemon/api/incident_actions.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/health/slowness.h"
#include "daemon/incidents/accept_defect.h"

/* A zeroed answer if an open incident, or else devices, are named. */
static Answer check_subject(const CommandCall *call) {
    const CommandArgs *args = &call->args;
    if (!args->incident == !*args->devices)
        return answer_refusal(HTTP_BAD_REQUEST, "name either an incident or devices, such as 'all'");
    if (args->incident && !incident_list_find(call->rig->incidents, args->incident))
        return answer_refusal(HTTP_NOT_FOUND,
                              "no incident %" PRId64 " is open; 'gpuvet status' lists those that are",
                              args->incident);
    return (Answer){0};
}

static bool is_subject(const CommandCall *call, const Incident *incident) {
    if (call->args.incident)
        return incident_summary(incident)->id == call->args.incident;
    FOR_EACH_DEVICE(device, call->rig) {
        if (command_means(call, device) && incident_worst_symptom(incident, device->identity.device.id))
            return true;
    }
    return false;
}

Answer incident_actions_clear(CommandCall *call) {
    Answer refusal = check_subject(call);
    if (refusal.status)
        return refusal;
    if (!*call->args.note)
        return answer_refusal(HTTP_BAD_REQUEST, "give a note that says what was done about the fault");
    Rig *rig = call->rig;
    json_t *cleared = json_array();
    const Incident *incident;
    for (size_t i = 0; (incident = incident_list_at(rig->incidents, NULL, i)); i++)
        if (is_subject(call, incident))
            json_array_append_new(cleared, json_integer(incident_summary(incident)->id));
    FOR_EACH_DEVICE(device, rig) {
        if (!command_means(call, device) || !rig_incident_count(rig, device))
            continue;
        incident_list_end(rig->incidents, call->args.incident, device->identity.device.id, "cleared",
                          call->args.note, call->now.wall);
        if (!rig_incident_count(rig, device))
            scheduler_start_afresh(call->scheduler, device, call->now);
    }
    rig_judge_incidents(rig, call->now.wall);
    size_t count = json_array_size(cleared);
    return answer_with(HTTP_OK, json_pack("{so}", "cleared", cleared), "%zu incident%s cleared", count,
                       count == 1 ? " is" : "s are");
}

/* An entry must not excuse another model that has shown no such fault. */
static bool has_other_model(const Rig *rig, const Device *own) {
    FOR_EACH_DEVICE(device, rig) {
        const Device *other = &device->identity.device;
        if (text_equal(other->platform_key, own->platform_key) && !text_equal(other->name, own->name))
            return true;
    }
    return false;
}

/* Writes and loads an entry, unless an earlier one covers the symptom. */
static bool accept_symptom(CommandCall *call, int64_t incident, const Symptom *symptom, json_t *accepted,
                           Problem *problem) {
    const Device *device = &rig_find(call->rig, symptom_facts(symptom)->device)->identity.device;
    char *covering = symptom_known_defect(symptom, call->setup->defects, device);
    if (covering) {
        rig_note_accepted(call->rig, covering, incident, device->id, call->now.wall);
        free(covering);
        return true;
    }
    DefectEntry entry =
        accept_defect_draft(symptom, device, call->args.note, has_other_model(call->rig, device));
    char *folder = setup_accepted_folder(call->setup), *path = accept_defect_write(&entry, folder, problem);
    bool loaded = path && setup_add_defects(call->setup, path, problem);
    if (loaded) {
        rig_note_accepted(call->rig, entry.id, incident, device->id, call->now.wall);
        json_array_append_new(accepted,
                              json_pack("{sI ss so so}", "incident", (json_int_t)incident, "id", entry.id,
                                        "file", json_text(path), "entry", json_text(entry.text)));
    }
    free(path);
    free(folder);
    free(entry.text);
    return loaded;
}

/* Gives the status of a failure, with the problem set; or 0. */
static unsigned accept_incident(CommandCall *call, const Incident *incident, json_t *accepted,
                                Problem *problem) {
    const IncidentSummary *summary = incident_summary(incident);
    if (summary->accept_obstacle) {
        problem_set(problem, "incident %" PRId64 " cannot be a known defect: %s", summary->id,
                    summary->accept_obstacle);
        return HTTP_CONFLICT;
    }
    size_t count;
    const JudgedSymptom *symptoms = incident_symptoms(incident, &count);
    for (size_t i = 0; i < count; i++)
        if (symptom_is_open(symptoms[i].symptom) &&
            !accept_symptom(call, summary->id, symptoms[i].symptom, accepted, problem))
            return HTTP_SERVER_ERROR;
    return 0;
}

static bool accept_speed(CommandCall *call, RigDevice *device) {
    Text words = {0};
    bool is_slow = slowness_find(call->rig, device, &words);
    free(words.bytes);
    is_slow |= rig_accept_link(call->rig, device, call->now.wall);
    if (is_slow)
        device_record_accept_speed(&device->record);
    return is_slow;
}

/* Accepts the present speed and link of the devices that are named, or undoes that. Gives an array of their
 * ids. */
static json_t *change_baselines(CommandCall *call) {
    json_t *ids = json_array();
    FOR_EACH_DEVICE(device, call->rig) {
        if (!*call->args.devices || !command_means(call, device) ||
            !(call->args.undo ? device_record_undo_accept_speed(&device->record)
                              : accept_speed(call, device)))
            continue;
        json_array_append_new(ids, json_string(device->identity.device.id));
        log_lines_add(&call->rig->log, (LogFields){.device = device->identity.device.id},
                      call->args.undo ? "%s has its earlier baseline again"
                                      : "the present speed of %s is its new baseline",
                      device_label(&device->identity.device).text);
    }
    return ids;
}

static bool is_to_undo(const CommandCall *call, const json_t *entry) {
    const char *id = json_get_text(entry, "id");
    const json_t *origin = json_object_get(call->rig->accepted, id);
    if (*call->args.entry)
        return strcasecmp(id, call->args.entry) == 0;
    if (call->args.incident)
        return json_get_integer(origin, "incident", 0) == call->args.incident;
    /* An entry that was copied here, or written by an earlier release, names no device and covers any. */
    TextList devices = json_get_text_list(origin, "devices");
    bool names_one = false, names_all = true;
    FOR_EACH_DEVICE(device, call->rig) {
        names_one |= command_means(call, device) && text_list_has(&devices, device->identity.device.id);
        names_all &= command_means(call, device);
    }
    text_list_clear(&devices);
    return names_one || names_all;
}

static size_t count_in_file(const json_t *entries, const char *file) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        count += text_equal(json_get_text(json_array_get(entries, i), "file"), file);
    return count;
}

static Answer undo(CommandCall *call) {
    const CommandArgs *args = &call->args;
    if ((args->incident != 0) + (*args->devices != '\0') + (*args->entry != '\0') != 1)
        return answer_refusal(HTTP_BAD_REQUEST, "name one of an incident, devices or an entry to undo");
    json_t *accepted = known_defects_list_accepted(call->setup->defects), *undone = json_array(), *entry;
    Problem problem = {""};
    size_t i;
    json_array_foreach(accepted, i, entry) {
        const char *id = json_get_text(entry, "id"), *file = json_get_text(entry, "file");
        if (!is_to_undo(call, entry))
            continue;
        if (count_in_file(accepted, file) > 1)
            problem_set(&problem, "%s holds other entries too; remove [%s] from it, and reload", file, id);
        else if (unlink(file) < 0)
            problem_set(&problem, "cannot remove %s: %s", file, strerror(errno));
        else
            json_array_append_new(undone, json_text(id));
    }
    json_decref(accepted);
    json_array_foreach(undone, i, entry) {
        rig_undo_accepted(call->rig, json_string_value(entry));
    }
    size_t defects = json_array_size(undone);
    /* The last runs may have passed only thanks to those entries. */
    if (defects && setup_read_defects(call->setup, &problem))
        FOR_EACH_DEVICE(device, call->rig) {
            scheduler_retest_known_defects(call->scheduler, device, call->now);
        }
    json_t *baselines = change_baselines(call),
           *json = json_pack("{so so}", "undone", undone, "baselines", baselines);
    size_t speeds = json_array_size(baselines);
    if (defects || speeds)
        return answer_with(
            HTTP_OK, json, "undid %zu known defect%s and the accepted speed of %zu device%s%s%s", defects,
            text_plural(defects), speeds, text_plural(speeds), *problem.text ? "; but " : "", problem.text);
    json_decref(json);
    return *problem.text
               ? answer_refusal(HTTP_CONFLICT, "%s", problem.text)
               : answer_refusal(HTTP_NOT_FOUND,
                                "nothing of that kind was accepted; 'gpuvet status' lists what was");
}

Answer incident_actions_accept(CommandCall *call) {
    if (call->args.undo)
        return undo(call);
    Answer refusal = *call->args.entry ? answer_refusal(HTTP_BAD_REQUEST, "an entry can only be undone")
                                       : check_subject(call);
    if (refusal.status)
        return refusal;
    json_t *accepted = json_array(), *baselines = change_baselines(call);
    Problem problem = {"there is no open incident and nothing slow to accept"};
    unsigned failure = 0;
    const Incident *incident;
    for (size_t i = 0; (incident = incident_list_at(call->rig->incidents, NULL, i)); i++) {
        unsigned status =
            is_subject(call, incident) ? accept_incident(call, incident, accepted, &problem) : 0;
        failure = status ? status : failure;
    }
    rig_take_known_defects(call->rig, call->setup->defects, call->now.wall);
    json_t *json = json_pack("{so so}", "accepted", accepted, "baselines", baselines);
    size_t defects = json_array_size(accepted), speeds = json_array_size(baselines);
    if (defects || speeds)
        return answer_with(HTTP_OK, json, "accepted %zu known defect%s and the speed of %zu device%s%s%s",
                           defects, text_plural(defects), speeds, text_plural(speeds),
                           failure ? "; but " : "", failure ? problem.text : "");
    json_decref(json);
    return answer_refusal(failure ? failure : HTTP_CONFLICT, "%s", problem.text);
}

Answer incident_actions_acknowledge(CommandCall *call) {
    if (!rig_acknowledge_loss(call->rig))
        return answer_refusal(HTTP_CONFLICT, "no records are known to be lost");
    return answer_with(HTTP_OK, json_object(), "the loss of records is acknowledged");
}

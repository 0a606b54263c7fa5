#include "cli/report_plan.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/model/result.h"
#include "common/util/log.h"

/* The daemon chose the name, so only characters that cannot lead out of the folder are kept. */
static char *subfolder(const char *folder, const char *name) {
    Text path = {0};
    text_printf(&path, "%s/%s", folder, *name ? "" : "_");
    for (const char *at = name; *at; at++)
        text_append(&path, isalnum((unsigned char)*at) || *at == '-' || (*at == '.' && at > name) ? at : "_",
                    1);
    return text_take(&path);
}

static bool has_folder(const ReportPlan *plan, const char *folder) {
    for (size_t i = 0; i < plan->count; i++)
        if (text_equal(plan->reports[i].folder, folder))
            return true;
    return false;
}

/* Several variants of one check can fail. */
static char *unused_subfolder(const ReportPlan *plan, const char *folder, const char *name) {
    char *plain = subfolder(folder, name), *path = xstrdup(plain);
    for (int number = 2; has_folder(plan, path); number++) {
        free(path);
        path = xasprintf("%s-%d", plain, number);
    }
    free(plain);
    return path;
}

ExitStatus report_plan_add_result(ReportPlan *plan, const DaemonApi *api, int64_t id, const char *folder) {
    ExitStatus status = EXIT_OK;
    char *route = xasprintf("/api/v1/results/%" PRId64, id);
    json_t *result = daemon_api_get(api, route, "run", &status);
    free(route);
    if (!result)
        return status;
    Outcome outcome;
    if (!outcome_parse(json_get_text(result, "outcome"), &outcome) || !outcome_is_fault(outcome)) {
        log_error("result %" PRId64
                  " is no fault: its outcome is %s; `gpuvet history RUN` lists a run's faults",
                  id, json_get_text_or_empty(result, "outcome"));
        json_decref(result);
        return EXIT_FAULT;
    }
    *APPEND(plan->reports, plan->count) = (PlannedReport){.folder = xstrdup(folder), .result = result};
    return EXIT_OK;
}

/* An incident that an earlier release closed lists only its faults. The caller releases the array. */
static json_t *list_symptoms(const json_t *incident) {
    json_t *symptoms = json_object_get(incident, "symptoms");
    return symptoms
               ? json_incref(symptoms)
               : json_pack("[{sO? sO?}]", "check", json_object_get(incident, "check"), "result",
                           json_object_get(json_array_get(json_object_get(incident, "faults"), 0), "result"));
}

/* With `may_be_alone`, an only symptom gets the folder itself. A result that has expired is left out. */
static ExitStatus add_symptoms(ReportPlan *plan, const DaemonApi *api, const json_t *incident,
                               const char *folder, bool may_be_alone) {
    json_t *symptoms = list_symptoms(incident);
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; status != EXIT_NO_ANSWER && i < json_array_size(symptoms); i++) {
        const json_t *symptom = json_array_get(symptoms, i);
        int64_t result = json_get_integer(symptom, "result", 0);
        char *own = may_be_alone && json_array_size(symptoms) == 1
                        ? xstrdup(folder)
                        : unused_subfolder(plan, folder, json_get_text_or_empty(symptom, "check"));
        if (result)
            status = report_plan_add_result(plan, api, result, own);
        free(own);
    }
    json_decref(symptoms);
    return status == EXIT_NO_ANSWER ? status : EXIT_OK;
}

static ExitStatus add_card(ReportPlan *plan, const DaemonApi *api, const char *id, const char *folder) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return EXIT_NO_ANSWER;
    char *route =
        xasprintf("/api/v1/devices/%s/report.md%s", id, api->options->anonymous ? "?anonymous=1" : "");
    ExitStatus status = daemon_api_download(api, route, "text/markdown", stream);
    fclose(stream);
    free(route);
    if (status == EXIT_OK)
        *APPEND(plan->reports, plan->count) = (PlannedReport){.folder = xstrdup(folder), .card_report = text};
    else
        free(text);
    return status;
}

static bool is_of_driver(const json_t *incident) {
    const char *cause = json_get_text(json_object_get(incident, "cause"), "kind");
    return text_equal(cause, "driver") || text_equal(cause, "compiler");
}

ExitStatus report_plan_add_incident(ReportPlan *plan, const DaemonApi *api, int64_t id, const char *folder) {
    ExitStatus status = EXIT_OK;
    char *route = xasprintf("/api/v1/incidents/%" PRId64, id);
    json_t *incident = daemon_api_get(api, route, "faults", &status);
    free(route);
    if (!incident)
        return status;
    if (!is_of_driver(incident))
        status = add_card(plan, api, json_get_text_or_empty(incident, "device"), folder);
    if (status == EXIT_OK)
        status = add_symptoms(plan, api, incident, folder, is_of_driver(incident));
    if (status == EXIT_OK && !plan->count) {
        log_error("no result of incident %" PRId64 " is stored; `gpuvet trigger` makes new ones", id);
        status = EXIT_FAULT;
    }
    json_decref(incident);
    return status;
}

static const json_t *find_incidents(const json_t *devices, const char *id) {
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (text_equal(json_get_text(json_array_get(devices, i), "id"), id))
            return json_object_get(json_array_get(devices, i), "incidents");
    return NULL;
}

ExitStatus report_plan_add_devices(ReportPlan *plan, const DaemonApi *api, const char *selector,
                                   const char *folder) {
    TextList ids = {0};
    ExitStatus status = daemon_api_select_devices(api, selector, &ids);
    json_t *rig = status == EXIT_OK ? daemon_api_get(api, "/api/v1/status", "devices", &status) : NULL;
    for (size_t i = 0; status == EXIT_OK && i < ids.count; i++) {
        /* An id is made from the card's UUID. */
        char *own = ids.count == 1            ? xstrdup(folder)
                    : api->options->anonymous ? xasprintf("%s/device-%zu", folder, i + 1)
                                              : subfolder(folder, ids.items[i]);
        const json_t *incidents = find_incidents(json_object_get(rig, "devices"), ids.items[i]);
        status = add_card(plan, api, ids.items[i], own);
        for (size_t at = 0; status == EXIT_OK && at < json_array_size(incidents); at++)
            status = add_symptoms(plan, api, json_array_get(incidents, at), own, false);
        free(own);
    }
    json_decref(rig);
    text_list_clear(&ids);
    return status;
}

void report_plan_clear(ReportPlan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->reports[i].folder);
        free(plan->reports[i].card_report);
        json_decref(plan->reports[i].result);
    }
    free(plan->reports);
    *plan = (ReportPlan){0};
}

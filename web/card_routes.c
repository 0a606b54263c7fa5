#include "web/card_routes.h"

#include <stdlib.h>

#include "db/card_history.h"
#include "report/report.h"
#include "web/async_query.h"

static bool has_incident(const json_t *incidents, int64_t id) {
    for (size_t i = 0; i < json_array_size(incidents); i++)
        if (json_get_integer(json_array_get(incidents, i), "id", 0) == id)
            return true;
    return false;
}

/* The status is newer than the database, and has the incidents that a full disk kept out of it. */
static void add_present_state(json_t *subject, json_t *device) {
    json_t *incidents = json_array(), *stored = json_object_get(subject, "incidents");
    json_array_extend(incidents, json_object_get(device, "incidents"));
    for (size_t i = 0; i < json_array_size(stored); i++)
        if (!has_incident(incidents, json_get_integer(json_array_get(stored, i), "id", 0)))
            json_array_append(incidents, json_array_get(stored, i));
    json_object_set_new(subject, "incidents", incidents);
    json_object_update(json_object_get(subject, "device"), device);
    if (json_is_object(json_object_get(device, "last_run")))
        json_object_set(subject, "last_run", json_object_get(device, "last_run"));
}

static bool read_report(Sql *sql, AsyncQuery *query) {
    json_t *subject, *device = json_object_get(query->input, "device");
    if (!card_history_read(sql, json_get_text(query->input, "id"), &subject))
        return false;
    /* A card that no driver lists has no history. */
    if (!subject && device)
        subject = json_pack("{s{}}", "device");
    if (!subject)
        return true;
    add_present_state(subject, device);
    json_object_update_missing(subject, query->input);
    char *report = report_card(subject, query->params.anonymous);
    text_add(&query->body, report);
    free(report);
    json_decref(subject);
    return true;
}

/* A copy, because the database's thread reads it. */
static json_t *copy_from_status(const json_t *status, const char *id) {
    static const char *const members[] = {"host", "version", "now"};
    json_t *copy = json_pack("{so}", "id", json_text(id)), *devices = json_object_get(status, "devices");
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(copy, members[i], json_text(json_get_text(status, members[i])));
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (text_equal(json_get_text(json_array_get(devices, i), "id"), id))
            json_object_set_new(copy, "device", json_deep_copy(json_array_get(devices, i)));
    return copy;
}

void card_routes_get_report(Request *request, const char *id) {
    AsyncQuery query = {
        .work = read_report, .content_type = "text/markdown; charset=utf-8", .file_name = "card-report.md"};
    if (!url_params_read(request, PARAM_ANONYMOUS, &query.params))
        return;
    problem_set(&query.not_found, "there is no device with that id; /api/v1/status lists them");
    json_t *status = request->backend->status(request->backend->context);
    query.input = copy_from_status(status, id);
    json_decref(status);
    async_query_start(request, &query);
}

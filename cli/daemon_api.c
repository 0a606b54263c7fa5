#include "cli/daemon_api.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/credentials.h"
#include "cli/terminal.h"
#include "common/model/selector.h"
#include "common/util/log.h"

enum {
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY = 429,
};

static HttpClient *open_client(const DaemonApi *api, Problem *problem) {
    const char *variable = getenv("GPUVET_URL");
    if (api->options->url)
        return http_client_open(api->options->url, "--url", problem);
    if (variable && *variable)
        return http_client_open(variable, "GPUVET_URL", problem);
    char *configured = listen_address_url(&api->config.listen);
    HttpClient *client =
        http_client_open(configured ? configured : DEFAULT_DAEMON_URL, "the setting 'listen'", problem);
    free(configured);
    return client;
}

bool daemon_api_open(DaemonApi *api, const Options *options) {
    *api = (DaemonApi){.options = options};
    Problem problem;
    bool configured = config_read_file(&api->config, options->config, CONFIG_LOCATION, &problem);
    /* The daemon may be running although its file is now wrong, or this user cannot read it. */
    if (!configured && !options->config && !options->url)
        log_warning("%s", problem.text);
    if (configured || !options->config)
        api->client = open_client(api, &problem);
    if (api->client)
        return true;
    log_error("%s", problem.text);
    config_clear(&api->config);
    return false;
}

void daemon_api_close(DaemonApi *api) {
    http_client_close(api->client);
    config_clear(&api->config);
}

static ExitStatus exit_status_for(long http_status) {
    switch (http_status) {
    case HTTP_BAD_REQUEST:
    case HTTP_UNAUTHORIZED:
    case HTTP_FORBIDDEN:
    case HTTP_TOO_LARGE:
        return EXIT_USAGE;
    case HTTP_NOT_FOUND:
    case HTTP_CONFLICT:
    case HTTP_TOO_MANY:
        return EXIT_FAULT;
    default:
        return EXIT_NO_ANSWER;
    }
}

/* The daemon's message if it refused the request itself; else NULL. */
static const char *refusal_in(const HttpReply *reply) {
    return reply->no_such_route || exit_status_for(reply->status) == EXIT_NO_ANSWER
               ? NULL
               : json_get_text(reply->json, "error");
}

static ExitStatus log_failure(const HttpReply *reply, const Problem *problem) {
    const char *refusal = refusal_in(reply);
    log_error("%s", refusal ? refusal : problem->text);
    return refusal ? exit_status_for(reply->status) : EXIT_NO_ANSWER;
}

json_t *daemon_api_get(const DaemonApi *api, const char *route, const char *expected, ExitStatus *status) {
    Problem problem;
    HttpReply reply;
    if (http_client_get(api->client, route, expected, &reply, &problem))
        return reply.json;
    ExitStatus failure = log_failure(&reply, &problem);
    if (status)
        *status = failure;
    json_decref(reply.json);
    return NULL;
}

ExitStatus daemon_api_download(const DaemonApi *api, const char *route, const char *type, FILE *out) {
    Problem problem;
    HttpReply reply;
    ExitStatus status = http_client_download(api->client, route, type, out, &reply, &problem)
                            ? EXIT_OK
                            : log_failure(&reply, &problem);
    json_decref(reply.json);
    return status;
}

/* As much of a device in the status as a selector looks at. */
static Device read_listed(const json_t *listed) {
    Device device = {0};
    text_copy_line(device.id, sizeof device.id, json_get_text_or_empty(listed, "id"));
    text_copy_line(device.name, sizeof device.name, json_get_text_or_empty(listed, "name"));
    text_copy_line(device.uuid, sizeof device.uuid, json_get_text_or_empty(listed, "uuid"));
    text_copy_line(device.pci, sizeof device.pci, json_get_text_or_empty(listed, "pci"));
    text_copy_line(device.card.serial, sizeof device.card.serial,
                   json_get_text_or_empty(json_object_get(listed, "card"), "serial"));
    while (device.type < DEVICE_OTHER &&
           !text_equal(device_type_name(device.type), json_get_text(listed, "type")))
        device.type++;
    return device;
}

bool daemon_api_has_history(const DaemonApi *api, const char *name, const char *value) {
    Text route = {0};
    HttpReply reply;
    Problem ignored;
    text_add(&route, "/api/v1/days?limit=1");
    daemon_api_add_parameter(&route, name, value);
    bool found = http_client_get(api->client, route.bytes, "days", &reply, &ignored) &&
                 json_array_size(json_object_get(reply.json, "days"));
    json_decref(reply.json);
    free(route.bytes);
    return found;
}

/* The status lacks a device that was forgotten, so only its full id can name it. */
static void add_forgotten(const DaemonApi *api, const char *selector, Device **devices, size_t *count) {
    TextList words = {0};
    text_list_split(&words, selector, ",!\"'");
    Problem ignored;
    for (size_t i = 0; i < words.count; i++)
        if (selector_find_unmatched(words.items[i], *devices, *count, &ignored) &&
            daemon_api_has_history(api, "device", words.items[i])) {
            Device forgotten = {.type = DEVICE_OTHER};
            text_copy_line(forgotten.id, sizeof forgotten.id, words.items[i]);
            *APPEND(*devices, *count) = forgotten;
        }
    text_list_clear(&words);
}

ExitStatus daemon_api_select_devices(const DaemonApi *api, const char *selector, TextList *ids) {
    json_t *status = daemon_api_get(api, "/api/v1/status", "devices", NULL);
    if (!status)
        return EXIT_NO_ANSWER;
    const json_t *listed = json_object_get(status, "devices");
    size_t count = json_array_size(listed);
    Device *devices = NULL;
    for (size_t i = 0, added = 0; i < count; i++)
        *APPEND(devices, added) = read_listed(json_array_get(listed, i));
    json_decref(status);
    add_forgotten(api, selector, &devices, &count);
    for (size_t i = 0; i < count; i++)
        if (selector_matches(selector, &devices[i]))
            text_list_add(ids, devices[i].id);
    Problem problem;
    bool valid = !selector_find_unmatched(selector, devices, count, &problem) &&
                 (ids->count ||
                  problem_set(&problem, "'%.60s' selects no device; `gpuvet status` lists them", selector));
    free(devices);
    if (valid)
        return EXIT_OK;
    log_error("%s", problem.text);
    text_list_clear(ids);
    return EXIT_USAGE;
}

void daemon_api_add_parameter(Text *route, const char *name, const char *value) {
    if (!value)
        return;
    text_printf(route, "%c%s=", strchr(route->bytes, '?') ? '&' : '?', name);
    for (; *value; value++)
        if (isalnum((uint8_t)*value) || *value == '-')
            text_append(route, value, 1);
        else
            text_printf(route, "%%%02x", (uint8_t)*value);
}

static ExitStatus post_with(const DaemonApi *api, const Credentials *credentials, const char *route,
                            const json_t *body, json_t **answer) {
    Problem problem;
    for (size_t i = 0; i < credentials->tokens.count; i++) {
        HttpReply reply;
        bool done =
            http_client_post(api->client, route, credentials->tokens.items[i], body, &reply, &problem);
        if (done || refusal_in(&reply)) {
            json_decref(*answer);
            *answer = json_incref(reply.json);
        }
        bool wrong_token = reply.status == HTTP_UNAUTHORIZED && refusal_in(&reply);
        ExitStatus status = done || wrong_token ? EXIT_OK : log_failure(&reply, &problem);
        json_decref(reply.json);
        if (!wrong_token)
            return status;
    }
    credentials_explain_refusal(credentials, &problem);
    log_error("%s", problem.text);
    return EXIT_USAGE;
}

ExitStatus daemon_api_post(const DaemonApi *api, const char *route, json_t *body, json_t **answer) {
    Problem problem;
    Credentials credentials = {0};
    ExitStatus status = EXIT_USAGE;
    *answer = NULL;
    const Config *local = http_client_is_direct_loopback(api->client) ? &api->config : NULL;
    if (credentials_find(&credentials, api->options, local, &problem))
        status = post_with(api, &credentials, route, body, answer);
    else
        log_error("%s", problem.text);
    credentials_clear(&credentials);
    json_decref(body);
    return status;
}

void daemon_api_add_answer(const Options *options, json_t *answer, void (*describe)(Text *, const json_t *),
                           Text *out) {
    const char *message = json_get_text(answer, "message");
    if (answer && options->json) {
        terminal_add_json(out, json_incref(answer));
    } else if (message && !json_object_get(answer, "error")) {
        display_paragraph(out, terminal_display(STDOUT_FILENO), STYLE_PLAIN, 0, message);
        if (describe)
            describe(out, answer);
    }
}

ExitStatus daemon_api_change(const Options *options, const char *route, json_t *body,
                             void (*describe)(Text *, const json_t *), Text *out) {
    DaemonApi api;
    if (!daemon_api_open(&api, options)) {
        json_decref(body);
        return EXIT_USAGE;
    }
    json_t *answer;
    ExitStatus status = daemon_api_post(&api, route, body, &answer);
    daemon_api_add_answer(options, answer, describe, out);
    json_decref(answer);
    daemon_api_close(&api);
    return status;
}

json_t *daemon_api_text(const char *string) {
    return string ? json_text(string) : NULL;
}

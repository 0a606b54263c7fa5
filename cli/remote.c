#include "cli/remote.h"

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

static Client *open_client(const Remote *remote, Problem *problem) {
    const char *variable = getenv("GPUVET_URL");
    if (remote->options->url)
        return client_open(remote->options->url, "--url", problem);
    if (variable && *variable)
        return client_open(variable, "GPUVET_URL", problem);
    return client_open(remote->local.url ? remote->local.url : CLIENT_DEFAULT_URL, "the setting 'listen'",
                       problem);
}

bool remote_open(Remote *remote, const Options *options) {
    *remote = (Remote){.options = options};
    Problem problem;
    bool configured = local_daemon_read(&remote->local, options->config, &problem);
    /* A daemon goes on with its old settings when its file turns bad. */
    if (!configured && !options->config && !options->url)
        log_warning("%s", problem.text);
    if (configured || !options->config)
        remote->client = open_client(remote, &problem);
    if (remote->client)
        return true;
    log_error("%s", problem.text);
    local_daemon_clear(&remote->local);
    return false;
}

void remote_close(Remote *remote) {
    client_close(remote->client);
    local_daemon_clear(&remote->local);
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

/* The daemon's own words, where it found fault with what was asked; else NULL. */
static const char *refusal_in(const Reply *reply) {
    return reply->wrong_address || exit_status_for(reply->status) == EXIT_NO_ANSWER
               ? NULL
               : json_get_text(reply->json, "error");
}

static ExitStatus complain(const Reply *reply, const Problem *problem) {
    const char *refusal = refusal_in(reply);
    log_error("%s", refusal ? refusal : problem->text);
    return refusal ? exit_status_for(reply->status) : EXIT_NO_ANSWER;
}

json_t *remote_get(const Remote *remote, const char *route, const char *expected, ExitStatus *status) {
    Problem problem;
    Reply reply;
    if (client_get(remote->client, route, expected, &reply, &problem))
        return reply.json;
    ExitStatus failure = complain(&reply, &problem);
    if (status)
        *status = failure;
    json_decref(reply.json);
    return NULL;
}

ExitStatus remote_download(const Remote *remote, const char *route, const char *type, FILE *out) {
    Problem problem;
    Reply reply;
    ExitStatus status = client_download(remote->client, route, type, out, &reply, &problem)
                            ? EXIT_OK
                            : complain(&reply, &problem);
    json_decref(reply.json);
    return status;
}

static bool is_selected(const char *selector, const json_t *listed) {
    Device device = {0};
    text_copy_line(device.id, sizeof device.id, json_get_text_or_empty(listed, "id"));
    text_copy_line(device.name, sizeof device.name, json_get_text_or_empty(listed, "name"));
    text_copy_line(device.uuid, sizeof device.uuid, json_get_text_or_empty(listed, "uuid"));
    text_copy_line(device.pci, sizeof device.pci, json_get_text_or_empty(listed, "pci"));
    while (device.type < DEVICE_OTHER &&
           !text_equal(device_type_name(device.type), json_get_text(listed, "type")))
        device.type++;
    return selector_matches(selector, &device);
}

bool remote_select_devices(const Remote *remote, const char *selector, TextList *ids) {
    json_t *status = remote_get(remote, "/api/v1/status", "devices", NULL);
    const json_t *devices = json_object_get(status, "devices");
    bool answered = status;
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (is_selected(selector, json_array_get(devices, i)))
            text_list_add(ids, json_get_text_or_empty(json_array_get(devices, i), "id"));
    json_decref(status);
    return answered;
}

void remote_add_parameter(Text *route, const char *name, const char *value) {
    if (!value)
        return;
    text_printf(route, "%c%s=", strchr(route->bytes, '?') ? '&' : '?', name);
    for (; *value; value++)
        if (isalnum((uint8_t)*value) || *value == '-')
            text_append(route, value, 1);
        else
            text_printf(route, "%%%02x", (uint8_t)*value);
}

static ExitStatus post_with(const Remote *remote, const Credentials *credentials, const char *route,
                            const json_t *body, json_t **answer) {
    Problem problem;
    for (size_t i = 0; i < credentials->tokens.count; i++) {
        Reply reply;
        bool done = client_post(remote->client, route, credentials->tokens.items[i], body, &reply, &problem);
        if (done || refusal_in(&reply)) {
            json_decref(*answer);
            *answer = json_incref(reply.json);
        }
        bool wrong_token = reply.status == HTTP_UNAUTHORIZED && refusal_in(&reply);
        ExitStatus status = done || wrong_token ? EXIT_OK : complain(&reply, &problem);
        json_decref(reply.json);
        if (!wrong_token)
            return status;
    }
    credentials_explain_refusal(credentials, &problem);
    log_error("%s", problem.text);
    return EXIT_USAGE;
}

ExitStatus remote_post(const Remote *remote, const char *route, json_t *body, json_t **answer) {
    Problem problem;
    Credentials credentials = {0};
    ExitStatus status = EXIT_USAGE;
    *answer = NULL;
    const LocalDaemon *local = client_is_direct_loopback(remote->client) ? &remote->local : NULL;
    if (credentials_find(&credentials, remote->options, local, &problem))
        status = post_with(remote, &credentials, route, body, answer);
    else
        log_error("%s", problem.text);
    credentials_clear(&credentials);
    json_decref(body);
    return status;
}

void remote_add_answer(const Options *options, json_t *answer, void (*describe)(Text *, const json_t *),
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

ExitStatus remote_change(const Options *options, const char *route, json_t *body,
                         void (*describe)(Text *, const json_t *), Text *out) {
    Remote remote;
    if (!remote_open(&remote, options)) {
        json_decref(body);
        return EXIT_USAGE;
    }
    json_t *answer;
    ExitStatus status = remote_post(&remote, route, body, &answer);
    remote_add_answer(options, answer, describe, out);
    json_decref(answer);
    remote_close(&remote);
    return status;
}

json_t *remote_text(const char *string) {
    return string ? json_text(string) : NULL;
}

#include "web/routes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/format/status_table.h"
#include "common/util/embedded.h"
#include "web/access.h"
#include "web/answer_cache.h"
#include "web/card_routes.h"
#include "web/command_routes.h"
#include "web/export_routes.h"
#include "web/history_routes.h"
#include "web/metrics_route.h"
#include "web/result_routes.h"

extern const EmbeddedFile dashboard_files[], openapi_files[];

static const char *content_type(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal(strrchr(name, '.'), types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

static void get_file(Request *request, const char *name) {
    const EmbeddedFile *file = embedded_find(dashboard_files, name);
    if (file)
        request_answer_static(request, content_type(name), file->bytes, file->size);
    else
        request_answer_error(request, MHD_HTTP_NOT_FOUND, "the dashboard has no file '%.60s'", name);
}

static void render_table(Request *request) {
    json_t *status = request->backend->status(request->backend->context);
    request_answer_text(request, status_table_render(status, false));
    request_add_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT);
    json_decref(status);
}

static void render_status(Request *request) {
    request_answer_typed(request, "application/json",
                         request->backend->status_line(request->backend->context));
}

static void render_health(Request *request) {
    bool healthy;
    json_t *health = request->backend->health(request->backend->context, &healthy);
    request_answer_json(request, healthy ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE, health);
}

static void get_root(Request *request) {
    const char *accept = request_header(request, MHD_HTTP_HEADER_ACCEPT);
    if (accept && strcasestr(accept, "text/html")) {
        get_file(request, "index.html");
        request_add_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT);
    } else {
        answer_cache_serve(request, CACHED_TABLE, render_table);
    }
}

static void get_status(Request *request) {
    answer_cache_serve(request, CACHED_STATUS, render_status);
}

static void get_health(Request *request) {
    answer_cache_serve(request, CACHED_HEALTH, render_health);
}

static void get_checks(Request *request) {
    request_answer_json(request, MHD_HTTP_OK, json_pack("{sO}", "checks", *request->backend->catalogue));
}

static void get_openapi(Request *request) {
    request_answer_static(request, "application/json", openapi_files->bytes, openapi_files->size);
}

static void get_liveness(Request *request) {
    request_answer_text(request, xstrdup("alive\n"));
}

typedef struct {
    const char *path; /* with at most one {part}, which runs to the next slash, or in /static to the end */
    void (*get)(Request *request);
    void (*get_part)(Request *request, const char *part);
    const char *command; /* the backend's, for POST */
    void (*post_part)(Request *request, const char *part);
} Route;

/* Each is described in openapi.json. */
static const Route routes[] = {
    {"/", .get = get_root},
    {"/static/{name}", .get_part = get_file},
    {"/api/v1/status", .get = get_status},
    {"/api/v1/health", .get = get_health},
    {"/api/v1/runs", .get = history_routes_list_runs, .command = "trigger"},
    {"/api/v1/runs/{id}", .get_part = history_routes_find_run},
    {"/api/v1/results/{id}", .get_part = result_routes_find},
    {"/api/v1/results/{id}/reproducer.c", .get_part = result_routes_get_reproducer},
    {"/api/v1/results/{id}/report.md", .get_part = result_routes_get_report},
    {"/api/v1/results/{id}/replay", .post_part = result_routes_replay},
    {"/api/v1/devices/{id}/report.md", .get_part = card_routes_get_report},
    {"/api/v1/incidents", .get = history_routes_list_incidents},
    {"/api/v1/incidents/{id}", .get_part = history_routes_find_incident},
    {"/api/v1/comparisons", .get = history_routes_list_comparisons},
    {"/api/v1/qualifications", .get = history_routes_list_qualifications, .command = "qualify"},
    {"/api/v1/qualifications/{id}", .get_part = history_routes_find_qualification},
    {"/api/v1/qualifications/{id}/report.html", .get_part = history_routes_get_qualification_page},
    {"/api/v1/days", .get = history_routes_list_days},
    {"/api/v1/series", .get = history_routes_get_series},
    {"/api/v1/readings", .get = history_routes_get_readings},
    {"/api/v1/grid", .get = history_routes_get_grid},
    {"/api/v1/export.csv", .get = export_routes_get_csv},
    {"/api/v1/export.json", .get = export_routes_get_json},
    {"/api/v1/checks", .get = get_checks},
    {"/api/v1/openapi.json", .get = get_openapi},
    {"/api/v1/pause", .command = "pause"},
    {"/api/v1/resume", .command = "resume"},
    {"/api/v1/clear", .command = "clear"},
    {"/api/v1/accept", .command = "accept"},
    {"/api/v1/acknowledge", .command = "acknowledge"},
    {"/api/v1/forget", .command = "forget"},
    {"/metrics", .get = metrics_route_get},
    {"/healthz", .get = get_liveness},
};

typedef struct {
    const Route *route; /* or NULL */
    char part[256];     /* a longer one is cut short, and then matches no id or file */
} RouteMatch;

static bool fits(const Route *route, const char *path, RouteMatch *match) {
    size_t lead = strcspn(route->path, "{");
    if (!route->path[lead] || strncmp(path, route->path, lead) != 0)
        return text_equal(path, route->path);
    const char *part = path + lead, *tail = strchr(route->path, '}') + 1;
    size_t length = text_equal(route->path + lead, "{name}") ? strlen(part) : strcspn(part, "/");
    snprintf(match->part, sizeof match->part, "%.*s", (int)length, part);
    return text_equal(part + length, tail);
}

static RouteMatch find_route(const char *path) {
    RouteMatch match = {0};
    for (const Route *route = routes; !match.route && route < routes + COUNT_OF(routes); route++)
        match.route = fits(route, path, &match) ? route : NULL;
    return match;
}

static bool is_read(const char *method) {
    return text_equal(method, MHD_HTTP_METHOD_GET) || text_equal(method, MHD_HTTP_METHOD_HEAD);
}

static bool can_be_read(const Route *route) {
    return route->get || route->get_part;
}

static bool takes_post(const Route *route) {
    return route->command || route->post_part;
}

static void refuse_method(Request *request, const Route *route, const char *method) {
    const char *allowed = !takes_post(route) ? "GET, HEAD" : can_be_read(route) ? "GET, HEAD, POST" : "POST";
    request_answer_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "%.20s is not allowed here; use %s", method,
                         allowed);
    request_add_header(request, MHD_HTTP_HEADER_ALLOW, allowed);
}

static void refuse_path(Request *request, const char *path) {
    char *message = xasprintf("there is nothing at '%.60s'; try /api/v1/status", path);
    /* The code lets a client tell a wrong address from a run or a hold that does not exist. */
    request_answer_json(request, MHD_HTTP_NOT_FOUND,
                        json_pack("{so ss}", "error", json_text(message), "code", "no_such_route"));
    free(message);
}

void routes_check_headers(Request *request, const char *method, const char *path) {
    if (is_read(method))
        return;
    const Route *route = find_route(path).route;
    if (!route)
        refuse_path(request, path);
    else if (takes_post(route) && text_equal(method, MHD_HTTP_METHOD_POST))
        access_check(request);
    else
        refuse_method(request, route, method);
}

void routes_dispatch(Request *request, const char *method, const char *path) {
    RouteMatch match = find_route(path);
    const Route *route = match.route;
    if (!route)
        refuse_path(request, path);
    else if (!is_read(method) && route->post_part)
        route->post_part(request, match.part);
    else if (!is_read(method))
        command_routes_post(request, route->command);
    else if (route->get)
        route->get(request);
    else if (route->get_part)
        route->get_part(request, match.part);
    else
        refuse_method(request, route, method);
}

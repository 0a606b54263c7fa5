#include "web/routes.h"

#include <string.h>

#include "common/embedded.h"
#include "common/status_table.h"
#include "web/run_routes.h"

extern const EmbeddedFile dashboard_files[];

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

static void get_root(Request *request) {
    const char *accept =
        MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_ACCEPT);
    if (accept && strcasestr(accept, "text/html")) {
        get_file(request, "index.html");
    } else {
        json_t *status = request->backend->status(request->backend->context);
        request_answer_text(request, status_table_render(status, false));
        json_decref(status);
    }
    request_add_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT);
}

static void get_status(Request *request) {
    request_answer_json(request, MHD_HTTP_OK, request->backend->status(request->backend->context));
}

static void get_health(Request *request) {
    bool healthy;
    json_t *health = request->backend->health(request->backend->context, &healthy);
    request_answer_json(request, healthy ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE, health);
}

static void get_checks(Request *request) {
    request_answer_json(request, MHD_HTTP_OK, json_pack("{sO}", "checks", request->backend->catalogue));
}

static void get_liveness(Request *request) {
    request_answer_text(request, xstrdup("alive\n"));
}

/* A route has `get` for its exact path, or `get_below` for whatever follows its path. */
typedef struct {
    const char *path;
    void (*get)(Request *request);
    void (*get_below)(Request *request, const char *rest);
} Route;

static const Route routes[] = {
    {"/", .get = get_root},
    {"/static/", .get_below = get_file},
    {"/api/v1/status", .get = get_status},
    {"/api/v1/health", .get = get_health},
    {"/api/v1/runs", .get = run_routes_list},
    {"/api/v1/runs/", .get_below = run_routes_find},
    {"/api/v1/checks", .get = get_checks},
    {"/healthz", .get = get_liveness},
};

static const Route *find_route(const char *path) {
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++)
        if (route->get ? text_equal(path, route->path) : strncmp(path, route->path, strlen(route->path)) == 0)
            return route;
    return NULL;
}

bool routes_is_read(const char *method) {
    return text_equal(method, MHD_HTTP_METHOD_GET) || text_equal(method, MHD_HTTP_METHOD_HEAD);
}

void routes_dispatch(Request *request, const char *method, const char *path) {
    const Route *route = find_route(path);
    if (!route) {
        request_answer_error(request, MHD_HTTP_NOT_FOUND, "there is nothing at '%.60s'; try /api/v1/status",
                             path);
    } else if (!routes_is_read(method)) {
        request_answer_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "%.20s is not allowed here; use GET",
                             method);
        request_add_header(request, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    } else if (route->get) {
        route->get(request);
    } else {
        route->get_below(request, path + strlen(route->path));
    }
}

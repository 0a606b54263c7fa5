#include "web/server.h"

#include <stdlib.h>
#include <string.h>

#include "web/answer_cache.h"
#include "web/connections.h"
#include "web/routes.h"

enum {
    /* With room for those that are being closed. */
    MAX_CONNECTIONS = CONNECTIONS_KEPT + 64,
    IDLE_SECONDS = 15,
    DOWNLOAD_IDLE_SECONDS = 10 * 60,
    MAX_DRAINED_BYTES = 1024 * 1024
};

/* A request and its answer's headers share CONNECTION_BYTES. MHD copies the cookies, and needs 64 bytes for
 * each header, cookie and parameter, so the other limits make sure that an answer fits. Once
 * CONNECTION_BYTES are used up, MHD refuses the request itself, which it does not always get right. */
enum { CONNECTION_BYTES = 64 * 1024, MAX_URL_BYTES = 8 * 1024, MAX_HEAD_BYTES = 12 * 1024, MAX_FIELDS = 100 };

/* MHD renamed its constant between the releases that we support. */
enum { HTTP_CONTENT_TOO_LARGE = 413 };

struct Server {
    Backend backend;
    AnswerCache *cache;
    struct MHD_Daemon *http;
    sd_event_source *sockets, *timer;
    Connections connections;
    bool connection_closed;
};

static Connection *connection_of(struct MHD_Connection *handle) {
    return MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/* Called before MHD splits the parameters, which is where too many would end the connection. */
static void *on_url(void *context, const char *url, struct MHD_Connection *handle) {
    (void)context;
    size_t parameters = 1;
    for (const char *at = url; at && (at = strchr(at, '&')); at++)
        parameters++;
    if (url && (strlen(url) > MAX_URL_BYTES || parameters > MAX_FIELDS))
        connection_refuse(connection_of(handle), MHD_HTTP_URI_TOO_LONG,
                          "the URL is over 8 KiB or has over 100 parameters; shorten it");
    return NULL;
}

static bool admit(Connection *connection) {
    size_t size =
        MHD_get_connection_info(connection->handle, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
    int fields = MHD_get_connection_values(
        connection->handle, MHD_HEADER_KIND | MHD_COOKIE_KIND | MHD_GET_ARGUMENT_KIND, NULL, NULL);
    if (!connection->is_closing && (size > MAX_HEAD_BYTES || fields > MAX_FIELDS))
        connection_refuse(
            connection, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE,
            "the headers are over 12 KiB or 100 fields; send fewer, or clear this site's cookies");
    return !connection->is_closing;
}

static void refuse_body(Request *request) {
    request_answer_error(request, HTTP_CONTENT_TOO_LARGE, "the body is larger than %d KiB; send less",
                         REQUEST_MAX_BODY_BYTES / 1024);
}

/* MHD closes the connection after an answer that is given before the body, so only refusals are given here.
 */
static void check_headers(Request *request, const char *method, const char *path) {
    const char *length = request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    routes_check_headers(request, method, path);
    if (!request->answer.response && length && strtoull(length, NULL, 10) > REQUEST_MAX_BODY_BYTES)
        refuse_body(request);
}

/* MHD cannot answer in the middle of a body. A body in chunks has no length to check first, so one that is
 * too large is read to its end, within a limit, and refused then. */
static bool take_body(Request *request, const char *bytes, size_t size) {
    request->body_size += size;
    if (request->body_size <= REQUEST_MAX_BODY_BYTES)
        text_append(&request->body, bytes, size);
    return request->body_size <= MAX_DRAINED_BYTES;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, void **state) {
    (void)version;
    Server *server = context;
    Request *request = *state;
    if (!request) {
        if (!admit(connection_of(connection)))
            return MHD_NO;
        *state = request = xmalloc(sizeof *request);
        *request = (Request){.backend = &server->backend,
                             .cache = server->cache,
                             .connection = connection,
                             .server_timer = server->timer};
        connection_of(connection)->request = request;
        check_headers(request, method, path);
    } else if (*body_size) {
        bool wanted = take_body(request, body, *body_size);
        *body_size = 0;
        return wanted ? MHD_YES : MHD_NO;
    } else if (request->body_size > REQUEST_MAX_BODY_BYTES) {
        refuse_body(request);
    } else if (!request->answer.response) {
        routes_dispatch(request, method, path);
    }
    if (request->is_download && request->answer.response)
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)DOWNLOAD_IDLE_SECONDS);
    const HttpAnswer *answer = &request->answer;
    return answer->response ? MHD_queue_response(connection, answer->status, answer->response) : MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode reason) {
    (void)reason;
    Server *server = context;
    Request *request = *state;
    if (!request)
        return;
    connections_end_request(&server->connections, connection_of(connection));
    if (request->is_download)
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);
    if (request->answer.response && !request->answer_is_cached)
        MHD_destroy_response(request->answer.response);
    free(request->body.bytes);
    free(request);
    *state = NULL;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event) {
    Server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *state = connections_add(&server->connections, connection);
    else
        connections_remove(&server->connections, *state);
    server->connection_closed |= event == MHD_CONNECTION_NOTIFY_CLOSED;
}

static int serve(Server *server) {
    server->connection_closed = false;
    MHD_run(server->http);
    /* At its connection limit MHD stops listening, and starts again only in the run after one has closed. */
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    bool has_deadline = server->connection_closed || MHD_get_timeout(server->http, &wait_ms) == MHD_YES;
    if (has_deadline)
        sd_event_source_set_time_relative(server->timer, wait_ms * 1000);
    sd_event_source_set_enabled(server->timer, has_deadline ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
    return 0;
}

static int on_sockets(sd_event_source *source, int descriptor, uint32_t events, void *context) {
    (void)source, (void)descriptor, (void)events;
    return serve(context);
}

static int on_timer(sd_event_source *source, uint64_t now, void *context) {
    (void)source, (void)now;
    return serve(context);
}

Server *server_open(sd_event *loop, int listener, const Backend *backend, Problem *problem) {
    Server *server = xcalloc(1, sizeof *server);
    server->backend = *backend;
    server->cache = answer_cache_open();
    server->http = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
                                    server, MHD_OPTION_LISTEN_SOCKET, listener,                   //
                                    MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,       //
                                    MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,        //
                                    MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, //
                                    MHD_OPTION_URI_LOG_CALLBACK, on_url, server,                  //
                                    MHD_OPTION_NOTIFY_COMPLETED, on_request_end, server,          //
                                    MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,          //
                                    MHD_OPTION_END);
    const union MHD_DaemonInfo *info =
        server->http ? MHD_get_daemon_info(server->http, MHD_DAEMON_INFO_EPOLL_FD) : NULL;
    if (info && sd_event_add_io(loop, &server->sockets, info->epoll_fd, EPOLLIN, on_sockets, server) >= 0 &&
        sd_event_add_time(loop, &server->timer, CLOCK_MONOTONIC, 0, 1, on_timer, server) >= 0)
        return server;
    server_close(server);
    problem_set(problem, "cannot start the HTTP server; raise the limit on open files");
    return NULL;
}

void server_close(Server *server) {
    if (!server)
        return;
    sd_event_source_disable_unref(server->sockets);
    sd_event_source_disable_unref(server->timer);
    if (server->http)
        MHD_stop_daemon(server->http);
    free(server->connections.items);
    answer_cache_close(server->cache);
    free(server);
}

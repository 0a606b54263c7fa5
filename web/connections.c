#include "web/connections.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static int socket_of(const Connection *connection) {
    return MHD_get_connection_info(connection->handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/* The routes limit how many of these there can be. */
static bool is_being_served(const Connection *connection) {
    return connection->request && (connection->request->suspended || connection->request->is_download);
}

static void make_room(const Connections *connections) {
    Connection *oldest = NULL;
    size_t open = 0;
    for (size_t i = 0; i < connections->count; i++) {
        Connection *each = connections->items[i];
        open += !each->is_closing;
        if (!each->is_closing && !is_being_served(each) && (!oldest || each->turn < oldest->turn))
            oldest = each;
    }
    if (open < CONNECTIONS_KEPT || !oldest)
        return;
    /* MHD has no call that closes a connection, but it does so when it finds the socket shut. */
    oldest->is_closing = true;
    shutdown(socket_of(oldest), SHUT_RDWR);
}

Connection *connections_add(Connections *connections, struct MHD_Connection *handle) {
    make_room(connections);
    Connection *connection = xmalloc(sizeof *connection);
    *connection = (Connection){.handle = handle, .turn = connections->turns++};
    *APPEND(connections->items, connections->count) = connection;
    return connection;
}

void connections_remove(Connections *connections, Connection *connection) {
    for (size_t i = 0; i < connections->count; i++)
        if (connections->items[i] == connection)
            connections->items[i] = connections->items[--connections->count];
    free(connection);
}

void connections_end_request(Connections *connections, Connection *connection) {
    connection->request = NULL;
    connection->turn = connections->turns++;
}

void connection_refuse(Connection *connection, unsigned status, const char *message) {
    char *body = xasprintf("{\"error\":\"%s\"}\n", message);
    char *answer = xasprintf("HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: application/json\r\n"
                             "Content-Length: %zu\r\n\r\n%s",
                             status, MHD_get_reason_phrase_for(status), strlen(body), body);
    send(socket_of(connection), answer, strlen(answer), MSG_NOSIGNAL | MSG_DONTWAIT);
    shutdown(socket_of(connection), SHUT_WR);
    connection->is_closing = true;
    free(answer);
    free(body);
}

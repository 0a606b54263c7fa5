/* The server's open connections. Idle ones make room for new ones, so that they cannot lock a client out. */
#pragma once

#include "web/request.h"

/* Beyond this, each new connection closes the one that has waited longest. */
enum { CONNECTIONS_KEPT = 256 };

typedef struct {
    struct MHD_Connection *handle;
    const Request *request; /* the one in progress, or NULL */
    uint64_t turn;          /* higher for a connection that was opened, or finished a request, later */
    bool is_closing;
} Connection;

/* A zeroed one is empty. */
typedef struct {
    Connection **items;
    size_t count;
    uint64_t turns;
} Connections;

Connection *connections_add(Connections *connections, struct MHD_Connection *handle);
void connections_remove(Connections *connections, Connection *connection);
void connections_end_request(Connections *connections, Connection *connection);
/* Sends an error past MHD, and closes. MHD builds an answer in the memory that the request has left over, and
 * says nothing if that is too little. `message` must need no escaping in JSON. */
void connection_refuse(Connection *connection, unsigned status, const char *message);

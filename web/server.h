/* The HTTP server: libmicrohttpd, driven by the event loop. */
#pragma once

#include <systemd/sd-event.h>

#include "web/backend.h"

typedef struct Server Server;

/* Takes the listening socket, and copies `backend`. */
Server *server_open(sd_event *loop, int listener, const Backend *backend, Problem *problem);
/* Close the database and end every command first, which wakes the connections that wait. Takes NULL. */
void server_close(Server *server);

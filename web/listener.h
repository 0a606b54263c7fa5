/* The address that the daemon listens on, and its socket. */
#pragma once

#include <netinet/in.h>

#include "common/problem.h"

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} ListenAddress;

typedef struct {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} AddressText;

/* Reads IPV4:PORT, [IPV6]:PORT or localhost:PORT. It looks up no name. */
bool listener_parse(const char *text, ListenAddress *address, Problem *problem);
AddressText listener_format(const ListenAddress *address);
/* A listening socket that no worker inherits, or -1. Port 0 in `address` becomes the one chosen. */
int listener_open(ListenAddress *address, Problem *problem);

/* The address that the daemon listens on, and its socket. */
#pragma once

#include <netinet/in.h>

#include "common/util/problem.h"

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} ListenAddress;

typedef struct {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} AddressText;

/* Reads IPV4:PORT, [IPV6]:PORT or localhost:PORT. It looks up no name. */
bool listen_address_parse(const char *text, ListenAddress *address, Problem *problem);
AddressText listen_address_format(const ListenAddress *address);
/* How to reach it from this machine; NULL if its port is 0. The caller frees it. */
char *listen_address_url(const ListenAddress *address);
/* A listening socket that no worker inherits, or -1. Port 0 in `address` becomes the one chosen. */
int listen_address_open(ListenAddress *address, Problem *problem);

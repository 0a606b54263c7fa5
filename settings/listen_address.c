#include "settings/listen_address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool parse_port(const char *text, in_port_t *port) {
    unsigned long number = strtoul(text, NULL, 10);
    *port = htons((uint16_t)number);
    return *text && !text[strspn(text, "0123456789")] && number <= UINT16_MAX;
}

static bool parse_host(char *host, in_port_t port, ListenAddress *address) {
    size_t length = strlen(host);
    if (length > 2 && host[0] == '[' && host[length - 1] == ']') {
        host[length - 1] = '\0';
        address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = port};
        return inet_pton(AF_INET6, host + 1, &address->v6.sin6_addr) == 1;
    }
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port};
    const char *numeric = strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    return inet_pton(AF_INET, numeric, &address->v4.sin_addr) == 1;
}

bool listen_address_parse(const char *text, ListenAddress *address, Problem *problem) {
    const char *colon = strrchr(text, ':');
    char *host = xasprintf("%.*s", colon ? (int)(colon - text) : 0, text);
    in_port_t port;
    ListenAddress parsed;
    bool valid = colon && parse_port(colon + 1, &port) && parse_host(host, port, &parsed);
    if (valid)
        *address = parsed;
    free(host);
    return valid || problem_set(problem,
                                "'%.60s' is not an address with a port up to 65535; write it like "
                                "127.0.0.1:9477, [::1]:9477 or localhost:9477",
                                text);
}

AddressText listen_address_format(const ListenAddress *address) {
    AddressText out;
    char host[INET6_ADDRSTRLEN];
    if (address->any.sa_family == AF_INET6)
        snprintf(out.text, sizeof out.text, "[%s]:%hu",
                 inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host),
                 ntohs(address->v6.sin6_port));
    else
        snprintf(out.text, sizeof out.text, "%s:%hu",
                 inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host), ntohs(address->v4.sin_port));
    return out;
}

char *listen_address_url(const ListenAddress *address) {
    bool v6 = address->any.sa_family == AF_INET6;
    uint16_t port = ntohs(v6 ? address->v6.sin6_port : address->v4.sin_port);
    /* The daemon's [::] takes IPv4 too. */
    bool is_wildcard =
        v6 ? IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr) : address->v4.sin_addr.s_addr == INADDR_ANY;
    if (!port)
        return NULL;
    return is_wildcard ? xasprintf("http://127.0.0.1:%hu", port)
                       : xasprintf("http://%s", listen_address_format(address).text);
}

static const char *remedy(int error) {
    return error == EADDRINUSE ? "stop the program that has the port, or choose another with --listen"
           : error == EACCES   ? "choose a port above 1023 with --listen"
                               : "give --listen an address of this machine";
}

int listen_address_open(ListenAddress *address, Problem *problem) {
    bool v6 = address->any.sa_family == AF_INET6;
    socklen_t size = v6 ? sizeof address->v6 : sizeof address->v4;
    int yes = 1, no = 0;
    int listener = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* SO_REUSEADDR allows a quick restart; unlike SO_REUSEPORT, it lets no second daemon in. */
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        (!v6 || setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof no) == 0) &&
        bind(listener, &address->any, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, &address->any, &size) == 0)
        return listener;
    int error = errno;
    if (listener >= 0)
        close(listener);
    problem_set(problem, "cannot listen on %s: %s; %s", listen_address_format(address).text, strerror(error),
                remedy(error));
    return -1;
}

/* Sends paced requests to a port of loopback, and prints percentiles of the delays as JSON. A delay counts
 * from when its request was due, so a server that stalls is charged for the requests that had to wait. */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/util/alloc.h"
#include "common/util/clock.h"

enum { CONNECTIONS = 16, PATIENCE_SECONDS = 30 };

typedef struct {
    bool waiting;
    int64_t due_ns;
    int64_t remaining; /* of the answer; 0 before its header */
} Exchange;

typedef struct {
    struct pollfd sockets[CONNECTIONS];
    Exchange exchanges[CONNECTIONS];
    char *request;
    int64_t start_ns, rate, total, sent, answered;
    int64_t *delays;
} Load;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "history-load: %s\n", what);
    exit(EXIT_FAILURE);
}

static int connect_to(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    require(descriptor >= 0 && connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0,
            "cannot connect");
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return descriptor;
}

static int64_t next_due(const Load *load) {
    return load->start_ns + load->sent * NS_PER_SECOND / load->rate;
}

static void send_what_is_due(Load *load) {
    size_t length = strlen(load->request);
    int64_t now = clock_monotonic_ns();
    for (size_t i = 0; i < CONNECTIONS && load->sent < load->total && next_due(load) <= now; i++) {
        if (load->exchanges[i].waiting)
            continue;
        require(send(load->sockets[i].fd, load->request, length, MSG_NOSIGNAL) == (ssize_t)length,
                "cannot send");
        load->exchanges[i] = (Exchange){.waiting = true, .due_ns = next_due(load)};
        load->sent++;
    }
}

/* Leaves the bytes in the socket. 0 while the header is incomplete. */
static int64_t peek_at_length(int descriptor) {
    static const char field[] = "\r\nContent-Length:";
    char header[2048];
    ssize_t length = recv(descriptor, header, sizeof header - 1, MSG_PEEK);
    require(length > 0, "the server closed a connection");
    header[length] = '\0';
    const char *end = strstr(header, "\r\n\r\n"), *size = strstr(header, field);
    if (!end)
        return 0;
    require(strncmp(header, "HTTP/1.1 200", 12) == 0 && size, "an answer is no 200 of a stated length");
    return end + 4 - header + strtol(size + sizeof field - 1, NULL, 10);
}

static void receive(Load *load, size_t connection) {
    Exchange *exchange = &load->exchanges[connection];
    int descriptor = load->sockets[connection].fd;
    if (!exchange->remaining)
        exchange->remaining = peek_at_length(descriptor);
    if (!exchange->remaining)
        return;
    /* MSG_TRUNC drops the bytes uncopied, which leaves more of the machine to the server. */
    ssize_t length = recv(descriptor, NULL, (size_t)exchange->remaining, MSG_TRUNC);
    require(length > 0, "the server closed a connection");
    exchange->remaining -= length;
    if (exchange->remaining)
        return;
    exchange->waiting = false;
    load->delays[load->answered++] = clock_monotonic_ns() - exchange->due_ns;
}

static void wait_and_receive(Load *load) {
    bool can_send = load->sent < load->total && load->sent - load->answered < CONNECTIONS;
    int64_t ns = can_send ? next_due(load) - clock_monotonic_ns() : PATIENCE_SECONDS * NS_PER_SECOND;
    struct timespec limit = {ns > 0 ? ns / NS_PER_SECOND : 0, ns > 0 ? ns % NS_PER_SECOND : 0};
    int ready = ppoll(load->sockets, CONNECTIONS, &limit, NULL);
    require(ready != 0 || can_send, "the server does not answer");
    for (size_t i = 0; ready > 0 && i < CONNECTIONS; i++)
        if (load->sockets[i].revents)
            receive(load, i);
}

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static double percentile_ms(const Load *load, int64_t percent) {
    int64_t rank = (load->total * percent + 99) / 100;
    return (double)load->delays[rank - 1] / (double)NS_PER_MS;
}

int main(int argc, char **argv) {
    require(argc == 5, "usage: history-load PORT PATH REQUESTS-PER-SECOND COUNT");
    uint16_t port = (uint16_t)strtol(argv[1], NULL, 10);
    Load load = {.request = xasprintf("GET %s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\n\r\n", argv[2], port),
                 .rate = strtol(argv[3], NULL, 10),
                 .total = strtol(argv[4], NULL, 10)};
    require(load.rate > 0 && load.total > 0, "the rate and the count must be above 0");
    load.delays = xcalloc((size_t)load.total, sizeof *load.delays);
    for (size_t i = 0; i < CONNECTIONS; i++)
        load.sockets[i] = (struct pollfd){.fd = connect_to(port), .events = POLLIN};
    /* The default slack is half of the time between two requests at 10,000 a second. */
    prctl(PR_SET_TIMERSLACK, 1);
    load.start_ns = clock_monotonic_ns();
    while (load.answered < load.total) {
        send_what_is_due(&load);
        wait_and_receive(&load);
    }
    qsort(load.delays, (size_t)load.total, sizeof *load.delays, by_value);
    printf("{\"p50\": %.3f, \"p99\": %.3f, \"max\": %.3f}\n", percentile_ms(&load, 50),
           percentile_ms(&load, 99), percentile_ms(&load, 100));
    free(load.delays);
    free(load.request);
    return EXIT_SUCCESS;
}

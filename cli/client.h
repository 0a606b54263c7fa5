/* Requests to a running gpuvetd. */
#pragma once

#include "common/json.h"
#include "common/problem.h"

#define CLIENT_DEFAULT_URL "http://127.0.0.1:9477"

typedef struct Client Client;

/* `url` is where the dashboard is; NULL stands for $GPUVET_URL, else the default. Fails on a wrong URL. */
Client *client_open(const char *url, Problem *problem);
void client_close(Client *client);
/* Fetches a JSON object that has an array at `expected_array`; any other answer is not gpuvetd's. */
json_t *client_get(const Client *client, const char *route, const char *expected_array, Problem *problem);

/* Requests to the Kubernetes API server, from a pod, as its service account. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

typedef struct ApiServer ApiServer;

typedef struct {
    const char *method, *route;
    const char *type; /* of the body */
    json_t *body;     /* NULL for a GET */
} ApiRequest;

/* `account_dir` has the files token and ca.crt. NULL if the environment names no server. */
ApiServer *api_server_open(const char *account_dir, Problem *problem);
void api_server_close(ApiServer *server);
/* Takes the request's body. Gives the object that the server answers with, for the caller to release; or
 * NULL. `status`, unless NULL, gets HTTP's, or 0 if nothing answered. */
json_t *api_server_request(const ApiServer *server, ApiRequest request, long *status, Problem *problem);

#include "cli/kubernetes/api_server.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/files.h"

enum { ANSWER_SECONDS = 5, LARGEST_ANSWER = 16 * 1024 * 1024, LARGEST_TOKEN = 16 * 1024 };

struct ApiServer {
    char *url, *token_file, *authority_file;
};

ApiServer *api_server_open(const char *account_dir, Problem *problem) {
    const char *host = getenv("KUBERNETES_SERVICE_HOST"), *port = getenv("KUBERNETES_SERVICE_PORT");
    if (!host || !*host || !port || !*port) {
        problem_set(problem, "KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT do not name an API server; "
                             "run this command in a pod");
        return NULL;
    }
    curl_global_init(CURL_GLOBAL_DEFAULT);
    ApiServer *server = xmalloc(sizeof *server);
    *server = (ApiServer){xasprintf(strchr(host, ':') ? "https://[%s]:%s" : "https://%s:%s", host, port),
                          xasprintf("%s/token", account_dir), xasprintf("%s/ca.crt", account_dir)};
    return server;
}

void api_server_close(ApiServer *server) {
    free(server->url);
    free(server->token_file);
    free(server->authority_file);
    free(server);
    curl_global_cleanup();
}

/* Read for each request, since the kubelet replaces the token before it expires. NULL on failure. */
static char *read_authorization(const ApiServer *server, Problem *problem) {
    char line[LARGEST_TOKEN] = "";
    errno = 0;
    FILE *file = files_open_regular(server->token_file);
    bool has_line = file && fgets(line, sizeof line, file);
    int error = errno;
    if (file)
        fclose(file);
    const char *token = text_trim(line);
    if (has_line && *token)
        return xasprintf("Authorization: Bearer %s", token);
    problem_set(problem, "cannot read the service account's token %s: %s; check --account-dir",
                server->token_file, error ? strerror(error) : "it holds none");
    return NULL;
}

static size_t keep_answer(char *bytes, size_t size, size_t count, void *context) {
    Text *answer = context;
    if (answer->length + size * count > LARGEST_ANSWER)
        return 0;
    text_append(answer, bytes, size * count);
    return size * count;
}

/* The token goes only to a server that the cluster's own authority vouches for. */
static CURLcode exchange(const ApiServer *server, const ApiRequest *request, const char *authorization,
                         Text *answer, long *status) {
    CURL *curl = curl_easy_init();
    if (!curl)
        return CURLE_FAILED_INIT;
    char *url = xasprintf("%s%s", server->url, request->route);
    struct curl_slist *headers = curl_slist_append(NULL, authorization);
    if (request->body) {
        char *type = xasprintf("Content-Type: %s", request->type), *body = json_to_line(request->body);
        headers = curl_slist_append(headers, type);
        curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, body);
        free(type);
        free(body);
    }
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_CAINFO, server->authority_file);
    curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)ANSWER_SECONDS);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_answer);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    free(url);
    return code;
}

static json_t *ask_server(const ApiServer *server, const ApiRequest *request, const char *authorization,
                          long *status, Problem *problem) {
    Text text = {0};
    CURLcode code = exchange(server, request, authorization, &text, status);
    json_t *answer = code == CURLE_OK && text.length ? json_loadb(text.bytes, text.length, 0, NULL) : NULL;
    free(text.bytes);
    if (*status / 100 == 2 && json_is_object(answer))
        return answer;
    const char *message = json_get_text(answer, "message");
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        problem_set(problem, "cannot verify the API server %s with %s: %s", server->url,
                    server->authority_file, curl_easy_strerror(code));
    else if (code != CURLE_OK)
        problem_set(problem, "the API server %s does not answer: %s", server->url, curl_easy_strerror(code));
    else
        problem_set(problem, "the API server %s refuses %s %s with HTTP %ld: %.500s", server->url,
                    request->method, request->route, *status, message ? message : "it gives no reason");
    json_decref(answer);
    return NULL;
}

json_t *api_server_request(const ApiServer *server, ApiRequest request, long *status, Problem *problem) {
    long http_status = 0;
    char *authorization = read_authorization(server, problem);
    json_t *answer =
        authorization ? ask_server(server, &request, authorization, &http_status, problem) : NULL;
    if (status)
        *status = http_status;
    free(authorization);
    json_decref(request.body);
    return answer;
}

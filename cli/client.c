#include "cli/client.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

enum { CONNECT_SECONDS = 5, ANSWER_SECONDS = 15, LARGEST_ANSWER = 16 * 1024 * 1024 };

struct Client {
    char *base;  /* with no slash at its end */
    char *shown; /* the same for messages, without a password */
    bool loopback;
};

/* NULL if the URL lacks the part. The caller frees it. */
static char *url_part(CURLU *url, CURLUPart which) {
    char *part = NULL, *copy = curl_url_get(url, which, &part, 0) == CURLUE_OK ? xstrdup(part) : NULL;
    curl_free(part);
    return copy;
}

static char *without_last_slashes(char *url) {
    for (size_t length = url ? strlen(url) : 0; length && url[length - 1] == '/'; length--)
        url[length - 1] = '\0';
    return url;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET || address.s_addr == INADDR_ANY;
    return strcasecmp(host, "localhost") == 0 || text_equal(host, "[::1]") || text_equal(host, "[::]");
}

static bool read_url(Client *client, const char *typed) {
    char *whole = xasprintf("%s%s", strstr(typed, "://") ? "" : "http://", typed), *scheme = NULL,
         *host = NULL;
    CURLU *url = curl_url();
    if (url && curl_url_set(url, CURLUPART_URL, whole, 0) == CURLUE_OK) {
        scheme = url_part(url, CURLUPART_SCHEME);
        host = url_part(url, CURLUPART_HOST);
    }
    if (host && (text_equal(scheme, "http") || text_equal(scheme, "https"))) {
        client->loopback = is_loopback(host);
        /* An address copied from the dashboard names one of its views. */
        curl_url_set(url, CURLUPART_FRAGMENT, NULL, 0);
        curl_url_set(url, CURLUPART_QUERY, NULL, 0);
        client->base = without_last_slashes(url_part(url, CURLUPART_URL));
        curl_url_set(url, CURLUPART_PASSWORD, NULL, 0);
        client->shown = without_last_slashes(url_part(url, CURLUPART_URL));
    }
    curl_url_cleanup(url);
    free(whole);
    free(scheme);
    free(host);
    return client->base && client->shown;
}

Client *client_open(const char *url, Problem *problem) {
    const char *origin = url ? "--url" : "GPUVET_URL";
    if (!url)
        url = getenv("GPUVET_URL");
    if (!url || !*url)
        url = CLIENT_DEFAULT_URL;
    Client *client = xcalloc(1, sizeof *client);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    if (read_url(client, url))
        return client;
    problem_set(problem, "%s: '%.100s' is not an http or https URL; write it like " CLIENT_DEFAULT_URL,
                origin, url);
    client_close(client);
    return NULL;
}

void client_close(Client *client) {
    free(client->base);
    free(client->shown);
    free(client);
    curl_global_cleanup();
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
    Text *body = context;
    if (body->length + size * count > LARGEST_ANSWER)
        return 0;
    text_append(body, bytes, size * count);
    return size * count;
}

/* Redirects are not followed, so the scheme that read_url accepted is the only one ever used. */
static CURLcode fetch(const Client *client, const char *route, Text *body, long *status) {
    CURL *curl = curl_easy_init();
    if (!curl)
        return CURLE_FAILED_INIT;
    char *url = xasprintf("%s%s", client->base, route);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)ANSWER_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    if (client->loopback)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    free(url);
    return code;
}

static void explain_failure(const Client *client, CURLcode code, Problem *problem) {
    const char *url = client->shown;
    if (code == CURLE_COULDNT_CONNECT)
        problem_set(problem,
                    "nothing answers at %s; start the daemon (systemctl start gpuvet), give its address with "
                    "--url, or test without it with `gpuvet run`",
                    url);
    else if (code == CURLE_OPERATION_TIMEDOUT)
        problem_set(problem,
                    "%s did not answer in time; check the address, the firewall and the daemon's log", url);
    else if (code == CURLE_WRITE_ERROR)
        problem_set(problem, "%s is not gpuvetd: its answer is too large; check --url", url);
    else
        problem_set(problem, "cannot get an answer from %s: %s; check --url", url, curl_easy_strerror(code));
}

json_t *client_get(const Client *client, const char *route, const char *expected_array, Problem *problem) {
    Text body = {0};
    long status = 0;
    CURLcode code = fetch(client, route, &body, &status);
    json_t *answer = code == CURLE_OK && body.length ? json_loadb(body.bytes, body.length, 0, NULL) : NULL;
    free(body.bytes);
    if (status == 200 && json_is_array(json_object_get(answer, expected_array)))
        return answer;
    const char *error = json_get_text(answer, "error");
    if (code != CURLE_OK)
        explain_failure(client, code, problem);
    else if (error)
        problem_set(problem, "%s%s gave HTTP %ld: %.200s; check --url", client->shown, route, status, error);
    else
        problem_set(problem, "%s is not gpuvetd: %s gave HTTP %ld and no answer of gpuvet's; check --url",
                    client->shown, route, status);
    json_decref(answer);
    return NULL;
}

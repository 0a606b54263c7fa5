#include "cli/http_client.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"

/* A change may wait for a worker to die. */
enum { CONNECT_SECONDS = 5, ANSWER_SECONDS = 15, CHANGE_SECONDS = 30, LARGEST_ANSWER = 16 * 1024 * 1024 };
enum { STALL_SECONDS = 120, HTTP_OK = 200 };

struct HttpClient {
    char *base;  /* with no slash at its end */
    char *shown; /* the same for messages, without a password */
    bool loopback, has_path;
    long limit_ms; /* or 0 */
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

static bool read_url(HttpClient *client, const char *typed) {
    char *whole = xasprintf("%s%s", strstr(typed, "://") ? "" : "http://", typed), *scheme = NULL,
         *host = NULL;
    CURLU *url = curl_url();
    if (url && curl_url_set(url, CURLUPART_URL, whole, 0) == CURLUE_OK) {
        scheme = url_part(url, CURLUPART_SCHEME);
        host = url_part(url, CURLUPART_HOST);
    }
    if (host && (text_equal(scheme, "http") || text_equal(scheme, "https"))) {
        char *path = without_last_slashes(url_part(url, CURLUPART_PATH));
        client->has_path = path && *path;
        free(path);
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

HttpClient *http_client_open(const char *url, const char *origin, Problem *problem) {
    HttpClient *client = xcalloc(1, sizeof *client);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    if (read_url(client, url))
        return client;
    problem_set(problem, "%s: '%.100s' is not an http or https URL; write it like " DEFAULT_DAEMON_URL,
                origin, url);
    http_client_close(client);
    return NULL;
}

void http_client_close(HttpClient *client) {
    free(client->base);
    free(client->shown);
    free(client);
    curl_global_cleanup();
}

void http_client_limit_time(HttpClient *client, int64_t ns) {
    client->limit_ms = ns / NS_PER_MS < INT_MAX ? (long)(ns / NS_PER_MS) : INT_MAX;
}

bool http_client_is_direct_loopback(const HttpClient *client) {
    return client->loopback && !client->has_path;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
    Text *body = context;
    if (body->length + size * count > LARGEST_ANSWER)
        return 0;
    text_append(body, bytes, size * count);
    return size * count;
}

/* Redirects are not followed, so the scheme that read_url accepted is the only one ever used, and a token
 * goes nowhere else. NULL if libcurl cannot start. */
static CURL *prepare(const HttpClient *client, const char *route) {
    CURL *curl = curl_easy_init();
    if (!curl)
        return NULL;
    char *url = xasprintf("%s%s", client->base, route);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    free(url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    if (client->loopback)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    return curl;
}

/* Sends the request and parses the answer. Frees the handle and the body. */
static CURLcode perform(CURL *curl, Text *body, HttpReply *reply) {
    CURLcode code = curl_easy_perform(curl);
    reply->was_refused = code == CURLE_COULDNT_CONNECT;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    if (code == CURLE_OK && body->length)
        reply->json = json_loadb(body->bytes, body->length, 0, NULL);
    free(body->bytes);
    curl_easy_cleanup(curl);
    return code;
}

/* `upload` is NULL for a GET. */
static CURLcode fetch(const HttpClient *client, const char *route, struct curl_slist *headers,
                      const char *upload, HttpReply *reply) {
    *reply = (HttpReply){0};
    Text body = {0};
    CURL *curl = prepare(client, route);
    if (!curl)
        return CURLE_FAILED_INIT;
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)(upload ? CHANGE_SECONDS : ANSWER_SECONDS));
    if (client->limit_ms)
        curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, client->limit_ms);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    if (upload)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, upload);
    return perform(curl, &body, reply);
}

/* Sets the cause, and gives the remedy. */
static const char *explain_failure(const HttpClient *client, CURLcode code, Problem *cause) {
    const char *url = client->shown;
    if (code == CURLE_COULDNT_CONNECT) {
        problem_set(cause, "nothing answers at %s", url);
        return "start the daemon (systemctl start gpuvet), give its address with --url, or test without it "
               "with `gpuvet run`";
    }
    if (code == CURLE_OPERATION_TIMEDOUT) {
        problem_set(cause, "%s did not answer in time", url);
        return "check the address, the firewall and the daemon's log";
    }
    if (code == CURLE_WRITE_ERROR)
        problem_set(cause, "%s is not gpuvetd: its answer is too large", url);
    else
        problem_set(cause, "cannot get an answer from %s: %s", url, curl_easy_strerror(code));
    return "check --url";
}

static bool check_reply(const HttpClient *client, const char *route, CURLcode code, bool as_expected,
                        HttpReply *reply, Problem *problem) {
    if (as_expected && reply->status / 100 == 2)
        return true;
    const char *error = json_get_text(reply->json, "error"), *remedy = "check --url";
    reply->no_such_route = text_equal(json_get_text(reply->json, "code"), "no_such_route");
    if (code != CURLE_OK) {
        remedy = explain_failure(client, code, &reply->cause);
    } else if (error) {
        problem_set(&reply->cause, "%s%s gave HTTP %ld: %.400s", client->shown, route, reply->status, error);
        remedy = reply->no_such_route ? remedy : "";
    } else {
        problem_set(&reply->cause, "%s is not gpuvetd: %s gave HTTP %ld and no answer of gpuvet's",
                    client->shown, route, reply->status);
    }
    return problem_set(problem, "%s%s%s", reply->cause.text, *remedy ? "; " : "", remedy);
}

bool http_client_get(const HttpClient *client, const char *route, const char *expected, HttpReply *reply,
                     Problem *problem) {
    CURLcode code = fetch(client, route, NULL, NULL, reply);
    const json_t *member = json_object_get(reply->json, expected);
    bool as_expected = json_is_array(member) || json_is_object(member);
    return check_reply(client, route, code, as_expected, reply, problem);
}

bool http_client_post(const HttpClient *client, const char *route, const char *token, const json_t *body,
                      HttpReply *reply, Problem *problem) {
    char *line = json_to_line(body), *authorization = xasprintf("Authorization: Bearer %s", token);
    struct curl_slist *headers = curl_slist_append(NULL, authorization);
    headers = curl_slist_append(headers, "Content-Type: application/json");
    CURLcode code = fetch(client, route, headers, line, reply);
    curl_slist_free_all(headers);
    free(authorization);
    free(line);
    return check_reply(client, route, code, json_get_text(reply->json, "message"), reply, problem);
}

typedef struct {
    CURL *curl;
    const char *type;
    FILE *out;
    Text other; /* an answer that is not the file */
    bool began;
    int error; /* of writing */
} HttpDownload;

static size_t on_download(char *bytes, size_t size, size_t count, void *context) {
    HttpDownload *download = context;
    long status = 0;
    const char *type = NULL;
    curl_easy_getinfo(download->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(download->curl, CURLINFO_CONTENT_TYPE, &type);
    if (status != HTTP_OK || !type || strncmp(type, download->type, strlen(download->type)) != 0)
        return on_body(bytes, size, count, &download->other);
    download->began = true;
    size_t written = fwrite(bytes, size, count, download->out);
    download->error = written < count ? errno : 0;
    return written * size;
}

bool http_client_download(const HttpClient *client, const char *route, const char *type, FILE *out,
                          HttpReply *reply, Problem *problem) {
    *reply = (HttpReply){0};
    HttpDownload download = {.curl = prepare(client, route), .type = type, .out = out};
    CURLcode code = CURLE_FAILED_INIT;
    if (download.curl) {
        /* A download has no time limit as long as bytes keep coming. */
        curl_easy_setopt(download.curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
        curl_easy_setopt(download.curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
        curl_easy_setopt(download.curl, CURLOPT_WRITEFUNCTION, on_download);
        curl_easy_setopt(download.curl, CURLOPT_WRITEDATA, &download);
        code = perform(download.curl, &download.other, reply);
    }
    if (download.error)
        return problem_set(problem, "cannot write the output: %s; send it somewhere else",
                           strerror(download.error));
    if (download.began && code != CURLE_OK)
        return problem_set(problem,
                           "the output is incomplete, since the answer of %s broke off: %s; try again, and "
                           "read it with no pause of 10 minutes",
                           client->shown, curl_easy_strerror(code));
    return check_reply(client, route, code, download.began, reply, problem);
}

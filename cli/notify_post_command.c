/* The child through which messages are posted, so that the daemon needs no libcurl. */
#include <curl/curl.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/http_client.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "daemon/notify/delivery.h"

/* Only the HTTP status is used. A body could be endless, or repeat the URL. */
static size_t refuse_body(char *bytes, size_t size, size_t count, void *context) {
    (void)bytes, (void)size, (void)count, (void)context;
    return 0;
}

static bool is_loopback(const char *webhook) {
    CURLU *url = curl_url();
    char *host = NULL;
    if (url && curl_url_set(url, CURLUPART_URL, webhook, 0) == CURLUE_OK)
        curl_url_get(url, CURLUPART_HOST, &host, 0);
    HttpClient *client = host ? http_client_open(host, "webhook", &(Problem){0}) : NULL;
    bool loopback = client && http_client_is_direct_loopback(client);
    if (client)
        http_client_close(client);
    curl_free(host);
    curl_url_cleanup(url);
    return loopback;
}

/* Redirects are not followed: they could take the message anywhere, or turn it into a GET. */
static CURLcode post(const char *url, const json_t *message, long timeout_ms, long *status) {
    CURL *curl = curl_easy_init();
    if (!curl)
        return CURLE_FAILED_INIT;
    char *body = json_to_line(message);
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    headers = curl_slist_append(headers, "Expect:");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout_ms);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, refuse_body);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    if (is_loopback(url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    free(body);
    return code;
}

/* Each line completes a sentence that begins "the webhook". */
static DeliveryOutcome print_delivery_end(CURLcode code, long status, long timeout_ms) {
    if (status >= 200)
        fprintf(stderr, "answered HTTP %ld%s\n", status,
                status / 100 == 3 ? ", and redirects are not followed" : "");
    else if (code == CURLE_OPERATION_TIMEDOUT)
        fprintf(stderr, "gave no answer within %s\n", duration_format(timeout_ms * NS_PER_MS).text);
    else
        fprintf(stderr, "gave no answer (%s)\n", curl_easy_strerror(code));
    bool about_the_message = status == 400 || status == 413 || status == 422;
    return status / 100 == 2 ? DELIVERY_DONE : about_the_message ? DELIVERY_REFUSED : DELIVERY_FAILED;
}

static ExitStatus post_input(const Options *options, Text *out) {
    (void)options, (void)out;
    json_t *order = json_loadf(stdin, 0, NULL), *message = json_object_get(order, "message");
    long timeout_ms = (long)json_get_integer(order, "timeout_ms", 0), status = 0;
    char *url = NULL;
    ExitStatus exit_status = EXIT_USAGE;
    if (message && timeout_ms > 0 && timeout_ms < INT64_MAX / NS_PER_MS &&
        notify_settings_read_webhook(json_get_text_or_empty(order, "url"), &url, &(Problem){0}) && url) {
        curl_global_init(CURL_GLOBAL_DEFAULT);
        CURLcode code = post(url, message, timeout_ms, &status);
        exit_status = (ExitStatus)print_delivery_end(code, status, timeout_ms);
        curl_global_cleanup();
    } else {
        fputs("was not tried: gpuvet did not understand its order; restart gpuvetd after an upgrade\n",
              stderr);
    }
    free(url);
    json_decref(order);
    return exit_status;
}

const Command notify_post_command = {
    .name = DELIVERY_POST_COMMAND,
    .summary = "Post a message for gpuvetd",
    .details = "This is not for use by hand. `gpuvet notify-test` tries the webhook.",
    .flags = (const Flag[]){{0}},
    .execute = post_input,
};

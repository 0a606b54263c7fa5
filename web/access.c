#include "web/access.h"

#include <string.h>

#include "settings/token.h"

#define SCHEME "Bearer"

static bool names_host(const char *origin, const char *host) {
    const char *separator = strstr(origin, "://");
    return separator && host && strcasecmp(separator + strlen("://"), host) == 0;
}

/* A proxy may add the token for a user who has logged in there, so another site's page could use it. Such a
 * page cannot forge these headers, since we grant no preflight. Host alone proves nothing, because tunnels
 * change it. */
static bool is_from_another_origin(const Request *request) {
    const char *site = request_header(request, "Sec-Fetch-Site"), *origin = request_header(request, "Origin");
    if (site)
        return !text_equal(site, "same-origin") && !text_equal(site, "none");
    /* Browsers leave Sec-Fetch-Site out over plain HTTP to another machine. */
    return origin && !names_host(origin, request_header(request, MHD_HTTP_HEADER_HOST)) &&
           !names_host(origin, request_header(request, "X-Forwarded-Host"));
}

/* NULL if there is none. */
static const char *offered_token(const Request *request, size_t *length) {
    const char *header = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    if (!header || strncasecmp(header, SCHEME " ", strlen(SCHEME " ")) != 0)
        return NULL;
    const char *token = header + strlen(SCHEME);
    token += strspn(token, " \t");
    for (*length = strlen(token); *length && strchr(" \t", token[*length - 1]);)
        --*length;
    return token;
}

static void challenge(Request *request, const char *header, const char *cause) {
    request_answer_error(request, MHD_HTTP_UNAUTHORIZED,
                         "%s; send 'Authorization: " SCHEME
                         " TOKEN' with the text of the daemon's token file, "
                         "by default 'token' in its state directory",
                         cause);
    request_add_header(request, MHD_HTTP_HEADER_WWW_AUTHENTICATE, header);
}

void access_check(Request *request) {
    size_t length = 0;
    const char *offered = offered_token(request, &length), *token = request->backend->token;
    if (!offered)
        challenge(request, SCHEME " realm=\"gpuvet\"", "a change needs the token");
    else if (!token || !token_matches(token, offered, length))
        challenge(request, SCHEME " realm=\"gpuvet\", error=\"invalid_token\"", "the token is wrong");
    else if (is_from_another_origin(request))
        request_answer_error(request, MHD_HTTP_FORBIDDEN,
                             "a web page of another origin may change nothing; if the page is this daemon's, "
                             "have the proxy set X-Forwarded-Host");
}

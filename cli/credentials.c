#include "cli/credentials.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/paths.h"
#include "settings/token.h"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Takes `token`, which may be NULL. */
static bool add(Credentials *credentials, char *token, const char *origin) {
    if (!token)
        return false;
    text_list_add(&credentials->tokens, token);
    text_list_add(&credentials->origins, origin);
    free(token);
    return true;
}

static bool add_file(Credentials *credentials, const char *path, Problem *problem) {
    return add(credentials, token_load(path, problem), path);
}

/* Every file in which a daemon on this machine may keep its token, the likeliest first. */
static void list_token_files(const Config *config, TextList *paths) {
    TextList folders = {0};
    if (config->token_file)
        text_list_add(paths, config->token_file);
    if (config->state_dir)
        text_list_add(&folders, config->state_dir);
    paths_list_state_dirs(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        char *path = xasprintf("%s/token", folders.items[i]);
        if (!text_list_has(paths, path))
            text_list_add(paths, path);
        free(path);
    }
    text_list_clear(&folders);
}

static bool search(Credentials *credentials, const Config *local, Problem *problem) {
    TextList paths = {0};
    list_token_files(local, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        bool absent = access(paths.items[i], F_OK) < 0 && (errno == ENOENT || errno == ENOTDIR);
        if (!absent && !add_file(credentials, paths.items[i], problem) && !*credentials->unreadable.text)
            credentials->unreadable = *problem;
    }
    if (*credentials->unreadable.text)
        *problem = credentials->unreadable;
    else
        problem_set(
            problem,
            "found no token at %s or in the other usual places; start the daemon, which makes one, or "
            "give --state-dir or --token-file",
            paths.count ? paths.items[0] : "the state directory");
    text_list_clear(&paths);
    return credentials->tokens.count;
}

bool credentials_find(Credentials *credentials, const Options *options, const Config *local,
                      Problem *problem) {
    const char *text = variable("GPUVET_TOKEN"), *file = variable("GPUVET_TOKEN_FILE");
    if (options->token_file)
        return add_file(credentials, options->token_file, problem);
    if (text)
        return add(credentials, token_parse("$GPUVET_TOKEN", text, strlen(text), problem), "$GPUVET_TOKEN");
    if (file)
        return add_file(credentials, file, problem);
    if (options->state_dir) {
        char *path = xasprintf("%s/token", options->state_dir);
        bool found = add_file(credentials, path, problem);
        free(path);
        return found;
    }
    if (local)
        return search(credentials, local, problem);
    return problem_set(problem,
                       "a change needs the daemon's token, and this machine's is not sent to another "
                       "host or a proxy; give --token-file or $GPUVET_TOKEN");
}

void credentials_explain_refusal(const Credentials *credentials, Problem *problem) {
    if (*credentials->unreadable.text)
        *problem = credentials->unreadable;
    else
        problem_set(problem, "the daemon refused the token in %s; give its own token file with --token-file",
                    credentials->origins.items[0]);
}

void credentials_clear(Credentials *credentials) {
    text_list_clear(&credentials->tokens);
    text_list_clear(&credentials->origins);
}

#include "cli/local_daemon.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/duration.h"
#include "common/util/paths.h"
#include "settings/ini_file.h"

typedef struct {
    LocalDaemon *daemon;
    NotifySettings *notify;
    const char *path;
} Reader;

/* NULL if the daemon picks its own port. */
static char *url_for(const char *listen) {
    const char *port = strrchr(listen, ':');
    if (!port || !strtoul(port + 1, NULL, 10))
        return NULL;
    /* The daemon's "[::]" takes IPv4 too. */
    if (strncmp(listen, "0.0.0.0:", strlen("0.0.0.0:")) == 0 ||
        strncmp(listen, "[::]:", strlen("[::]:")) == 0)
        return xasprintf("http://127.0.0.1%s", port);
    return xasprintf("http://%s", listen);
}

/* As in the daemon, a relative path starts at the file. */
static char *resolve(const char *file, const char *value) {
    const char *slash = strrchr(file, '/');
    return xasprintf("%.*s%s", *value != '/' && slash ? (int)(slash + 1 - file) : 0, file, value);
}

static bool sets(const IniEntry *entry, const char *section, const char *key) {
    return text_equal(entry->section, section) && text_equal(entry->key, key) && *entry->value;
}

/* Judging the file is the daemon's job. */
static bool on_entry(const IniEntry *entry, void *context, Problem *problem) {
    (void)problem;
    const Reader *reader = context;
    LocalDaemon *daemon = reader->daemon;
    if (sets(entry, "server", "listen") && !daemon->url)
        daemon->url = url_for(entry->value);
    else if (sets(entry, "server", "token_file") && !daemon->token_file)
        daemon->token_file = resolve(reader->path, entry->value);
    else if (sets(entry, "storage", "state_dir") && !daemon->state_dir)
        daemon->state_dir = resolve(reader->path, entry->value);
    return true;
}

static bool read_file(const char *path, IniHandler *handler, Reader reader, Problem *problem) {
    char *usual = paths_configuration("gpuvet.ini");
    reader.path = path ? path : usual;
    bool absent = !path && access(usual, F_OK) < 0 && errno == ENOENT;
    bool valid = absent || ini_file_read(reader.path, handler, &reader, problem);
    free(usual);
    return valid;
}

bool local_daemon_read(LocalDaemon *daemon, const char *path, Problem *problem) {
    return read_file(path, on_entry, (Reader){.daemon = daemon}, problem);
}

static bool set_notify(const Reader *reader, const char *key, const char *value, Problem *problem) {
    NotifySettings *settings = reader->notify;
    if (text_equal(key, "command"))
        return notify_settings_read_command(value, &settings->command, problem);
    if (text_equal(key, "webhook"))
        return notify_settings_read_webhook(value, &settings->webhook, problem);
    if (text_equal(key, "timeout"))
        return duration_parse(value, &settings->timeout_ns, problem);
    if (text_equal(key, "first_retry"))
        return duration_parse(value, &settings->first_retry_ns, problem);
    if (!text_equal(key, "webhook_file"))
        return problem_set(problem,
                           "there is no such key; `gpuvetd --check-config` names those that there are");
    free(settings->webhook_file);
    settings->webhook_file = resolve(reader->path, value);
    return true;
}

static bool on_notify_entry(const IniEntry *entry, void *reader, Problem *problem) {
    return !entry->key || !text_equal(entry->section, "notify") ||
           set_notify(reader, entry->key, entry->value, problem) ||
           problem_set(problem, "%s: %s", entry->key, problem->text);
}

bool local_daemon_read_notify(NotifySettings *settings, const char *path, Problem *problem) {
    return read_file(path, on_notify_entry, (Reader){.notify = settings}, problem) &&
           notify_settings_load_file(settings, problem);
}

void local_daemon_clear(LocalDaemon *daemon) {
    free(daemon->url);
    free(daemon->token_file);
    free(daemon->state_dir);
    *daemon = (LocalDaemon){0};
}

/* `base` may be NULL, or a list with colons as systemd gives it. */
static void add_folder(TextList *paths, const char *base, const char *separators, const char *below) {
    if (!base || !*base)
        return;
    char *path = xasprintf("%.*s%s/token", (int)strcspn(base, separators), base, below);
    if (!text_list_has(paths, path))
        text_list_add(paths, path);
    free(path);
}

void local_daemon_token_files(const LocalDaemon *daemon, TextList *paths) {
    if (daemon->token_file)
        text_list_add(paths, daemon->token_file);
    add_folder(paths, daemon->state_dir, "", "");
    add_folder(paths, getenv("STATE_DIRECTORY"), ":", "");
    add_folder(paths, getenv("XDG_STATE_HOME"), "", "/gpuvet");
    add_folder(paths, getenv("HOME"), "", "/.local/state/gpuvet");
    add_folder(paths, LOCALSTATEDIR, "", "/lib/gpuvet");
    /* The unit's StateDirectory= is here whatever the prefix. */
    add_folder(paths, "/var", "", "/lib/gpuvet");
}

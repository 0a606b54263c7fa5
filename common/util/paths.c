#include "common/util/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void cut_last_part(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

static char *program_folder(void) {
    /* Not realpath: after an upgrade the link ends in " (deleted)", but its folder is still right. */
    char path[4096] = BINDIR "/";
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    if (length > 0)
        path[length] = '\0';
    cut_last_part(path);
    return xstrdup(path);
}

/* Moves `configured` by as much as the running program has moved from BINDIR. A folder with no common prefix
 * with BINDIR, such as /etc beside /usr/bin, is outside the installed tree and stays as it is. */
static char *relocate(const char *configured, const char *name) {
    TextList bin = {0}, target = {0};
    text_list_split(&bin, BINDIR, "/");
    text_list_split(&target, configured, "/");
    size_t shared = 0;
    while (shared < bin.count && shared < target.count && text_equal(bin.items[shared], target.items[shared]))
        shared++;

    Text path = {0};
    if (shared) {
        char *folder = program_folder();
        for (size_t i = shared; i < bin.count; i++)
            cut_last_part(folder);
        text_add(&path, folder);
        free(folder);
    }
    for (size_t i = shared; i < target.count; i++)
        text_printf(&path, "/%s", target.items[i]);
    text_printf(&path, "/%s", name);
    text_list_clear(&bin);
    text_list_clear(&target);
    return text_take(&path);
}

char *paths_worker(void) {
    char *folder = program_folder(), *beside = xasprintf("%s/gpuvet-worker", folder);
    free(folder);
    if (access(beside, X_OK) == 0)
        return beside;
    free(beside);
    return relocate(PKGLIBEXECDIR, "gpuvet-worker");
}

char *paths_client(void) {
    char *folder = program_folder(), *path = xasprintf("%s/gpuvet", folder);
    free(folder);
    return path;
}

char *paths_configuration(const char *name) {
    return relocate(SYSCONFDIR "/gpuvet", name);
}

char *paths_default_state_dir(void) {
    const char *unit = getenv("STATE_DIRECTORY"), *xdg = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (unit && *unit)
        return xasprintf("%.*s", (int)strcspn(unit, ":"), unit);
    if (geteuid() != 0 && xdg && *xdg == '/')
        return xasprintf("%s/gpuvet", xdg);
    if (geteuid() != 0 && home && *home)
        return xasprintf("%s/.local/state/gpuvet", home);
    return xstrdup(LOCALSTATEDIR "/lib/gpuvet");
}

/* `base` may be NULL, or a list with colons as systemd gives it. */
static void add_folder(TextList *folders, const char *base, const char *separators, const char *below) {
    if (!base || !*base)
        return;
    char *path = xasprintf("%.*s%s", (int)strcspn(base, separators), base, below);
    if (!text_list_has(folders, path))
        text_list_add(folders, path);
    free(path);
}

void paths_list_state_dirs(TextList *folders) {
    add_folder(folders, getenv("STATE_DIRECTORY"), ":", "");
    add_folder(folders, getenv("XDG_STATE_HOME"), "", "/gpuvet");
    add_folder(folders, getenv("HOME"), "", "/.local/state/gpuvet");
    add_folder(folders, LOCALSTATEDIR, "", "/lib/gpuvet");
    /* The unit's StateDirectory= is here whatever the prefix. */
    add_folder(folders, "/var", "", "/lib/gpuvet");
}

char *paths_sysfs(const char *relative) {
    const char *root = getenv("GPUVET_SYSFS");
    return xasprintf("%s/%s", root && *root ? root : "/sys", relative);
}

char *paths_sysroot(const char *relative) {
    const char *root = getenv("GPUVET_SYSROOT");
    return xasprintf("%s/%s", root ? root : "", relative);
}

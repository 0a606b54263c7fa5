#include "daemon/state_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct StateDir {
    char *path;
    int lock;
};

static bool make_folder(const char *path) {
    return access(path, F_OK) == 0 || mkdir(path, 0755) == 0 || errno == EEXIST;
}

static bool make_folders(const char *path) {
    char *parent = xstrdup(path);
    bool made = true;
    for (char *slash = parent; made && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        made = make_folder(parent);
    }
    int error = errno;
    free(parent);
    errno = error;
    return made && make_folder(path);
}

static bool refuse(const char *action, const char *path, Problem *problem) {
    return problem_set(problem,
                       "cannot %s the state directory %s: %s; make it a folder that this user can write to, "
                       "or choose another with --state-dir",
                       action, path, strerror(errno));
}

/* A POSIX record lock: it names its holder, ends with it, and is inherited by no worker. */
static bool take_lock(const StateDir *state_dir, Problem *problem) {
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(state_dir->lock, F_SETLK, &lock) == 0)
        return true;
    if (errno != EAGAIN && errno != EACCES)
        return refuse("lock", state_dir->path, problem);
    /* A holder in another PID namespace has no number here. */
    char holder[32] = "";
    if (fcntl(state_dir->lock, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && lock.l_pid > 0)
        snprintf(holder, sizeof holder, " (pid %d)", (int)lock.l_pid);
    return problem_set(
        problem,
        "another gpuvetd%s is already using the state directory %s; stop it, or choose another "
        "with --state-dir",
        holder, state_dir->path);
}

static bool claim(StateDir *state_dir, const char *path, Problem *problem) {
    state_dir->path = make_folders(path) ? realpath(path, NULL) : NULL;
    if (!state_dir->path)
        return refuse("create", path, problem);
    char *lock_path = state_dir_path(state_dir, "gpuvetd.lock");
    /* The lock file may be writable where the folder, which SQLite needs, is not. */
    if (access(state_dir->path, W_OK) == 0)
        state_dir->lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    bool claimed = state_dir->lock < 0 ? refuse("write to", path, problem) : take_lock(state_dir, problem);
    free(lock_path);
    return claimed;
}

StateDir *state_dir_open(const char *path, Problem *problem) {
    StateDir *state_dir = xmalloc(sizeof *state_dir);
    *state_dir = (StateDir){.lock = -1};
    if (claim(state_dir, path, problem))
        return state_dir;
    state_dir_close(state_dir);
    return NULL;
}

void state_dir_close(StateDir *state_dir) {
    if (!state_dir)
        return;
    if (state_dir->lock >= 0)
        close(state_dir->lock);
    free(state_dir->path);
    free(state_dir);
}

char *state_dir_path(const StateDir *state_dir, const char *name) {
    return xasprintf("%s/%s", state_dir->path, name);
}

#include "runner/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/paths.h"
#include "common/protocol.h"
#include "common/text.h"

static bool is_withheld(const char *variable) {
    static const char *const prefixes[] = {"NOTIFY_SOCKET=", "WATCHDOG_", "LISTEN_",
                                           "OCL_ICD_VENDORS=", "OCL_ICD_FILENAMES="};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* Ends with NULL. */
static TextList environment_for(const char *library) {
    TextList variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_withheld(*variable))
            text_list_add(&variables, *variable);
    /* ocl-icd takes a library in the first. The Khronos loader finds no folder there, and reads the second.
     */
    if (library) {
        *APPEND(variables.items, variables.count) = xasprintf("OCL_ICD_VENDORS=%s", library);
        *APPEND(variables.items, variables.count) = xasprintf("OCL_ICD_FILENAMES=%s", library);
    }
    text_list_add(&variables, NULL);
    return variables;
}

/* 0 or an errno value. */
static int start(pid_t *pid, char *const *arguments, char *const *environment, int events, int errors) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, events, PROTOCOL_FD);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, PROTOCOL_FD + 1);

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawn(pid, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool open_pipe(int ends[2]) {
    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

bool spawn_worker(const char *library, const char *command, const char *argument, Spawned *spawned,
                  Problem *problem) {
    /* A parent that ignores SIGCHLD hands that down, and the worker's status would be thrown away. */
    struct sigaction on_child;
    if (sigaction(SIGCHLD, NULL, &on_child) == 0 && on_child.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);

    char *path = paths_worker(), *arguments[] = {path, (char *)command, (char *)argument, NULL};
    TextList environment = environment_for(library);
    int events[2] = {-1, -1}, errors[2] = {-1, -1};
    int error = open_pipe(events) && open_pipe(errors)
                    ? start(&spawned->pid, arguments, environment.items, events[1], errors[1])
                    : errno;
    close_if_open(events[1]);
    close_if_open(errors[1]);
    spawned->events = events[0];
    spawned->errors = errors[0];
    if (error) {
        close_if_open(events[0]);
        close_if_open(errors[0]);
        problem_set(problem, "could not be started from %s: %s%s", path, strerror(error),
                    error == ENOENT ? "; install gpuvet again" : "");
    }
    text_list_clear(&environment);
    free(path);
    return !error;
}

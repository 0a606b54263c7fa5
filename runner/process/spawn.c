#include "runner/process/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/model/protocol.h"
#include "common/util/paths.h"

static bool is_withheld(const char *variable) {
    static const char *const prefixes[] = {"NOTIFY_SOCKET=", "WATCHDOG_", "LISTEN_",
                                           "OCL_ICD_VENDORS=", "OCL_ICD_FILENAMES="};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static bool is_replaced(const char *variable, const TextList *added) {
    for (size_t i = 0; i < added->count; i++)
        if (strncmp(variable, added->items[i], strcspn(added->items[i], "=") + 1) == 0)
            return true;
    return false;
}

/* The list ends with NULL, as exec needs. */
static TextList environment_with(const TextList *added) {
    TextList variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_withheld(*variable) && !is_replaced(*variable, added))
            text_list_add(&variables, *variable);
    for (size_t i = 0; i < added->count; i++)
        text_list_add(&variables, added->items[i]);
    text_list_add(&variables, NULL);
    return variables;
}

/* The child's descriptors. `input` and `events` may be -1. */
typedef struct {
    int input, events, errors;
} Streams;

/* Returns 0 or an errno value. */
static int start(pid_t *pid, char *const *arguments, const TextList *variables, Streams streams) {
    /* An ignored SIGCHLD is inherited from our parent, and would discard the child's exit status. */
    struct sigaction on_child;
    if (sigaction(SIGCHLD, NULL, &on_child) == 0 && on_child.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
    if (streams.events >= 0)
        posix_spawn_file_actions_adddup2(&actions, streams.events, PROTOCOL_FD);
    if (streams.input >= 0)
        posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions,
                                             (streams.events >= 0 ? PROTOCOL_FD : STDERR_FILENO) + 1);

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    TextList environment = environment_with(variables);
    int error = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environment.items);
    text_list_clear(&environment);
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

/* Gives the parent its ends of the pipes, or closes them after an error. */
static int start_with_pipes(char *const *arguments, const TextList *variables, int input, bool with_events,
                            Spawned *spawned) {
    int events[2] = {-1, -1}, errors[2] = {-1, -1};
    int error = (!with_events || open_pipe(events)) && open_pipe(errors)
                    ? start(&spawned->pid, arguments, variables, (Streams){input, events[1], errors[1]})
                    : errno;
    close_if_open(events[1]);
    close_if_open(errors[1]);
    spawned->events = events[0];
    spawned->errors = errors[0];
    if (error) {
        close_if_open(events[0]);
        close_if_open(errors[0]);
    }
    return error;
}

/* Unlike an argument or a pipe, a file in memory takes any length at once, whether or not the child reads. */
static int start_with_input(char *const *arguments, const TextList *variables, const char *input,
                            bool with_events, Spawned *spawned) {
    int file = memfd_create("input", MFD_CLOEXEC);
    int error = file >= 0 && dprintf(file, "%s\n", input) > 0 && lseek(file, 0, SEEK_SET) == 0
                    ? start_with_pipes(arguments, variables, file, with_events, spawned)
                    : errno;
    close_if_open(file);
    return error;
}

bool spawn_program(char *const *arguments, const TextList *variables, const char *input, Spawned *spawned,
                   Problem *problem) {
    int error = start_with_input(arguments, variables, input, false, spawned);
    return !error || problem_set(problem, "could not be started from %s: %s%s", arguments[0], strerror(error),
                                 error == ENOEXEC ? "; a script must begin with #!" : "");
}

bool spawn_worker(const char *library, const char *command, const char *request, Spawned *spawned,
                  Problem *problem) {
    char *path = paths_worker(), *arguments[] = {path, (char *)command, NULL};
    TextList variables = {0};
    /* ocl-icd reads the first variable, and the Khronos loader the second. */
    if (library) {
        *APPEND(variables.items, variables.count) = xasprintf("OCL_ICD_VENDORS=%s", library);
        *APPEND(variables.items, variables.count) = xasprintf("OCL_ICD_FILENAMES=%s", library);
    }
    int error = request ? start_with_input(arguments, &variables, request, true, spawned)
                        : start_with_pipes(arguments, &variables, -1, true, spawned);
    if (error)
        problem_set(problem, "could not be started from %s: %s%s", path, strerror(error),
                    error == ENOENT ? "; install gpuvet again" : "");
    text_list_clear(&variables);
    free(path);
    return !error;
}

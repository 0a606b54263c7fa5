/* gpuvetd: opens its parts in order, runs the loop, and closes them. */
#include <errno.h>
#include <linux/capability.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <systemd/sd-daemon.h>
#include <time.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "common/util/files.h"
#include "common/util/log.h"
#include "daemon/api/commands.h"
#include "daemon/api/deferred_replies.h"
#include "daemon/api/status.h"
#include "daemon/driver_cache.h"
#include "daemon/loop.h"
#include "daemon/state/fuzz_cases.h"
#include "daemon/state_dir.h"
#include "runner/run/check_list.h"
#include "settings/token.h"
#include "web/server.h"

enum { EXIT_USAGE = 2 };
/* Status also changes with the clock and with a run's progress. */
#define STATUS_LIFETIME_NS (250 * NS_PER_MS)

typedef struct {
    Setup setup;
    KernelLog *kernel_log, *qualifying_log;
    sd_event *events;
    StateDir *state_dir;
    char *state_path, *cache_path;
    Database *database;
    Rig *rig;
    Scheduler scheduler;
    NotifyQueue queue;
    StatusCache status_cache;
    Loop *loop;
    Server *server;
    DeferredReplies replies;
    bool is_recovered, stopping;
} Daemon;

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP};

/* Before any thread starts, so that all inherit the mask. */
static void block_signals(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        sigaddset(&blocked, handled_signals[i]);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    /* An inherited SIG_IGN would throw away the workers' exit statuses. */
    signal(SIGCHLD, SIG_DFL);
    /* A closed log and a file-size limit are failed writes, not reasons to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* The unit grants CAP_SYSLOG to open the kernel's log, and reading it needs no more. So this comes before any
 * thread or worker starts. */
static void drop_log_capability(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3], *own = &sets[CAP_TO_INDEX(CAP_SYSLOG)];
    if (syscall(SYS_capget, &header, sets) < 0 || !(own->inheritable & CAP_TO_MASK(CAP_SYSLOG)))
        return;
    own->effective &= ~CAP_TO_MASK(CAP_SYSLOG);
    own->permitted &= ~CAP_TO_MASK(CAP_SYSLOG);
    own->inheritable &= ~CAP_TO_MASK(CAP_SYSLOG);
    if (syscall(SYS_capset, &header, sets) < 0)
        log_warning("cannot give up CAP_SYSLOG, so workers will have it too: %s", strerror(errno));
}

static void reload(Daemon *daemon) {
    Problem problem;
    sd_notify(0, "RELOADING=1");
    if (setup_reload(&daemon->setup, &problem)) {
        Moment now = moment_now();
        scheduler_reconfigure(&daemon->scheduler, now);
        notify_queue_reconfigure(&daemon->queue);
        rig_take_known_defects(daemon->rig, daemon->setup.defects, now.wall);
        daemon->rig->wrong_checks = daemon->setup.wrong_checks;
        log_info("the configuration is reloaded");
    } else {
        rig_take_reload(daemon->rig, &problem);
        log_error("%s", daemon->rig->reloading.text);
    }
    loop_advance(daemon->loop);
    sd_notify(0, "READY=1");
}

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *info, void *context) {
    (void)source;
    Daemon *daemon = context;
    if (info->ssi_signo == SIGHUP)
        reload(daemon);
    else
        daemon->stopping = true;
    return 0;
}

static bool open_events(Daemon *daemon, Problem *problem) {
    int error = sd_event_new(&daemon->events);
    for (size_t i = 0; error >= 0 && i < COUNT_OF(handled_signals); i++) {
        sd_event_source *source = NULL;
        error = sd_event_add_signal(daemon->events, &source, handled_signals[i], on_signal, daemon);
        /* A shutdown may signal the workers too: stop before their deaths are taken for crashes. */
        if (error >= 0)
            error = sd_event_source_set_priority(source, SD_EVENT_PRIORITY_IMPORTANT);
        if (error >= 0)
            error = sd_event_source_set_floating(source, true);
        sd_event_source_unref(source);
    }
    if (error >= 0)
        error = sd_event_set_watchdog(daemon->events, true);
    return error >= 0 ||
           problem_set(problem, "cannot start the event loop: %s; raise the limit on open files",
                       strerror(-error));
}

static bool open_history(Daemon *daemon, Problem *problem) {
    char *path = state_dir_path(daemon->state_dir, "gpuvet.db");
    Stored stored;
    daemon->database = database_open(daemon->events, path, &stored, problem);
    if (!daemon->database) {
        free(path);
        return false;
    }
    Moment now = moment_now();
    struct utsname names;
    SystemIdentity system;
    text_copy_line(system.kernel, sizeof system.kernel, uname(&names) == 0 ? names.release : "");
    if (!files_read_line("/proc/sys/kernel/random/boot_id", system.boot, sizeof system.boot))
        *system.boot = '\0';
    const Config *config = &daemon->setup.config;
    Rig *rig = daemon->rig = rig_open(config, &system, &stored, now);
    daemon->scheduler =
        scheduler_new(rig, json_object_get(stored.settings, "queued"), random_fresh_seed(), now);
    daemon->queue = notify_queue_new(json_object_get(stored.settings, "outbox"), &config->notify, &rig->log);
    daemon->is_recovered = stored.is_recovered;
    stored_clear(&stored);
    rig_take_known_defects(rig, daemon->setup.defects, now.wall);
    rig->wrong_checks = daemon->setup.wrong_checks;
    fuzz_cases_restore(rig, daemon->state_path, path);
    free(path);
    return true;
}

static json_t *give_status(void *context) {
    Daemon *daemon = context;
    return status_to_json(&(StatusSources){&daemon->setup, &daemon->scheduler, &daemon->queue});
}

static char *give_status_line(void *context) {
    Daemon *daemon = context;
    return status_to_line(&(StatusSources){&daemon->setup, &daemon->scheduler, &daemon->queue},
                          &daemon->status_cache);
}

static json_t *give_health(void *daemon, bool *healthy) {
    return status_health_to_json(((Daemon *)daemon)->rig, healthy);
}

static json_t *give_open_incident(void *daemon, int64_t id) {
    return status_incident_to_json(((Daemon *)daemon)->rig, id);
}

static uint64_t give_revision(void *daemon) {
    return ((Daemon *)daemon)->rig->revision + (uint64_t)(clock_monotonic_ns() / STATUS_LIFETIME_NS);
}

static void on_change(void *context) {
    Daemon *daemon = context;
    deferred_replies_send_ready(&daemon->replies, &daemon->scheduler, loop_saved_revision(daemon->loop));
}

static void take_command(void *context, const char *name, const json_t *body, CommandDone *done,
                         void *request) {
    Daemon *daemon = context;
    Answer answer = daemon->stopping
                        ? answer_refusal(HTTP_CONFLICT, "the daemon is stopping")
                        : command_run(&daemon->setup, &daemon->scheduler, name, body, moment_now());
    uint64_t revision = daemon->rig->command_revision = ++daemon->rig->revision;
    if (answer.status >= HTTP_BAD_REQUEST) {
        done(answer.status, answer.json, request);
    } else {
        daemon->rig->unsaved = true;
        deferred_replies_add(&daemon->replies, (DeferredReply){answer, done, request, revision});
    }
    /* Also after a refusal, since a command may have done part of its work. */
    loop_advance(daemon->loop);
}

static bool open_state(Daemon *daemon, Problem *problem) {
    const Config *config = &daemon->setup.config;
    daemon->state_dir = state_dir_open(config->state_dir, problem);
    if (!daemon->state_dir)
        return false;
    daemon->state_path = state_dir_path(daemon->state_dir, ".");
    daemon->cache_path = state_dir_path(daemon->state_dir, "cache");
    driver_cache_prepare(daemon->cache_path, config->cache_mib << 20);
    return setup_read_token(&daemon->setup, problem);
}

static bool open_parts(Daemon *daemon, ListenAddress *address, Problem *problem) {
    Setup *setup = &daemon->setup;
    /* Before the database, so that a daemon that cannot start migrates nothing. */
    int listener = open_events(daemon, problem) && open_state(daemon, problem)
                       ? listen_address_open(address, problem)
                       : -1;
    if (listener < 0)
        return false;
    if (!open_history(daemon, problem)) {
        close(listener);
        return false;
    }
    Backend backend = {.status = give_status,
                       .health = give_health,
                       .status_line = give_status_line,
                       .open_incident = give_open_incident,
                       .context = daemon,
                       .catalogue = &setup->catalogue,
                       .database = daemon->database,
                       .command = take_command,
                       .revision = give_revision,
                       .token = setup->token};
    LoopParts parts = {
        setup,          daemon->state_path, daemon->cache_path,     daemon->database,     &daemon->scheduler,
        &daemon->queue, daemon->kernel_log, daemon->qualifying_log, daemon->is_recovered, on_change,
        daemon};
    daemon->server = server_open(daemon->events, listener, &backend, problem);
    daemon->loop = daemon->server ? loop_open(daemon->events, &parts, problem) : NULL;
    return daemon->loop;
}

static void close_parts(Daemon *daemon) {
    daemon->stopping = true;
    loop_stop(daemon->loop);
    deferred_replies_send_ready(&daemon->replies, &daemon->scheduler, UINT64_MAX);
    database_close(daemon->database);
    server_close(daemon->server);
    loop_close(daemon->loop);
    status_cache_clear(&daemon->status_cache);
    notify_queue_clear(&daemon->queue);
    scheduler_clear(&daemon->scheduler);
    rig_close(daemon->rig);
    state_dir_close(daemon->state_dir);
    free(daemon->state_path);
    free(daemon->cache_path);
    sd_event_unref(daemon->events);
    kernel_log_close(daemon->kernel_log);
    kernel_log_close(daemon->qualifying_log);
    setup_clear(&daemon->setup);
}

static bool serve(Daemon *daemon, Problem *problem) {
    /* Opening fills in a port of 0, and a reload must not take that for a change. */
    ListenAddress address = daemon->setup.config.listen;
    tzset();
    /* Left alone, glibc raises this after the first large block, and the threads' heaps never shrink. */
    mallopt(M_TRIM_THRESHOLD, 128 * 1024);
    if (!open_parts(daemon, &address, problem))
        return false;
    log_info("listening on http://%s/", listen_address_format(&address).text);
    sd_notify(0, "READY=1");
    int error = 0;
    while (!daemon->stopping && error >= 0)
        error = sd_event_run(daemon->events, UINT64_MAX);
    sd_notify(0, "STOPPING=1");
    if (error < 0)
        return problem_set(problem, "the event loop failed: %s; restart gpuvetd", strerror(-error));
    log_info("stopping");
    return true;
}

/* Gives the exit status, with the problem set unless that is 0. */
static int act(Daemon *daemon, DaemonMode mode, Problem *problem) {
    if (mode == MODE_HELP) {
        flags_print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (mode == MODE_VERSION) {
        puts("gpuvetd " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    block_signals();
    daemon->kernel_log = kernel_log_open();
    daemon->qualifying_log = kernel_log_open();
    drop_log_capability();
    Setup *setup = &daemon->setup;
    if (!setup_read_defects(setup, problem))
        return EXIT_USAGE;
    setup->catalogue = check_list_load(problem);
    if (!setup->catalogue)
        return EXIT_FAILURE;
    if (!setup_select_checks(setup, problem))
        return EXIT_USAGE;
    if (mode == MODE_CHECK_CONFIG) {
        *problem = setup->wrong_checks;
        if (*problem->text)
            return EXIT_USAGE;
        if (!token_check_file(setup->config.token_file, setup->config.state_dir, problem))
            return EXIT_USAGE;
        config_print(&setup->config, stdout);
        return EXIT_SUCCESS;
    }
    return serve(daemon, problem) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    Daemon daemon = {.setup = {.argc = argc, .argv = argv}};
    Problem problem;
    DaemonMode mode;
    int status =
        setup_read_settings(&daemon.setup, &mode, &problem) ? act(&daemon, mode, &problem) : EXIT_USAGE;
    if (status != EXIT_SUCCESS)
        log_error("%s", problem.text);
    close_parts(&daemon);
    return status;
}

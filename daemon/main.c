/* gpuvetd: opens its parts in order, runs the loop, and closes them. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/log.h"
#include "daemon/flags.h"
#include "daemon/monitor.h"
#include "daemon/state_dir.h"
#include "daemon/status.h"
#include "runner/catalogue.h"
#include "web/server.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    Config config;
    json_t *catalogue;
    TextList checks;
    KnownDefects *defects;
    sd_event *loop;
    StateDir *state_dir;
    Database *database;
    Rig rig;
    Monitor *monitor;
    Server *server;
    bool stopping;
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

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *info, void *context) {
    (void)source;
    Daemon *daemon = context;
    if (info->ssi_signo == SIGHUP)
        log_info("SIGHUP changes nothing; restart gpuvetd to apply a changed configuration");
    else
        daemon->stopping = true;
    return 0;
}

static bool open_loop(Daemon *daemon, Problem *problem) {
    int error = sd_event_new(&daemon->loop);
    for (size_t i = 0; error >= 0 && i < COUNT_OF(handled_signals); i++) {
        sd_event_source *source = NULL;
        error = sd_event_add_signal(daemon->loop, &source, handled_signals[i], on_signal, daemon);
        /* A shutdown may signal the workers too: stop before their deaths are taken for crashes. */
        if (error >= 0)
            error = sd_event_source_set_priority(source, SD_EVENT_PRIORITY_IMPORTANT);
        if (error >= 0)
            error = sd_event_source_set_floating(source, true);
        sd_event_source_unref(source);
    }
    if (error >= 0)
        error = sd_event_set_watchdog(daemon->loop, true);
    return error >= 0 ||
           problem_set(problem, "cannot start the event loop: %s; raise the limit on open files",
                       strerror(-error));
}

static bool open_history(Daemon *daemon, Problem *problem) {
    const Config *config = &daemon->config;
    char *path = state_dir_path(daemon->state_dir, "gpuvet.db");
    DeviceHistory *histories = NULL;
    size_t count = 0;
    daemon->database = database_open(daemon->loop, path, &histories, &count, problem);
    Schedule schedule = schedule_new(config->interval_ns, config->stagger_ns, clock_monotonic_ns());
    daemon->rig = rig_new(config->devices, schedule, histories, count);
    free(histories);
    free(path);
    return daemon->database;
}

static json_t *give_status(void *rig) {
    return status_to_json(rig);
}

static json_t *give_health(void *rig, bool *healthy) {
    return status_health_to_json(rig, healthy);
}

static bool open_parts(Daemon *daemon, Problem *problem) {
    if (!open_loop(daemon, problem))
        return false;
    daemon->state_dir = state_dir_open(daemon->config.state_dir, problem);
    /* Before the database, so that a daemon that cannot start migrates nothing. */
    int listener = daemon->state_dir ? listener_open(&daemon->config.listen, problem) : -1;
    if (listener < 0)
        return false;
    if (!open_history(daemon, problem)) {
        close(listener);
        return false;
    }
    Backend backend = {give_status, give_health, &daemon->rig, daemon->catalogue, daemon->database};
    MonitorParts parts = {&daemon->config, &daemon->checks, daemon->defects, daemon->database, &daemon->rig};
    daemon->server = server_open(daemon->loop, listener, &backend, problem);
    daemon->monitor = daemon->server ? monitor_open(daemon->loop, &parts, problem) : NULL;
    return daemon->monitor;
}

static void close_parts(Daemon *daemon) {
    monitor_stop(daemon->monitor);
    database_close(daemon->database);
    server_close(daemon->server);
    monitor_close(daemon->monitor);
    rig_clear(&daemon->rig);
    state_dir_close(daemon->state_dir);
    sd_event_unref(daemon->loop);
    if (daemon->defects)
        known_defects_close(daemon->defects);
    text_list_clear(&daemon->checks);
    json_decref(daemon->catalogue);
    config_clear(&daemon->config);
}

static bool serve(Daemon *daemon, Problem *problem) {
    if (!open_parts(daemon, problem))
        return false;
    log_info("listening on http://%s/", listener_format(&daemon->config.listen).text);
    sd_notify(0, "READY=1");
    int error = 0;
    while (!daemon->stopping && error >= 0)
        error = sd_event_run(daemon->loop, UINT64_MAX);
    sd_notify(0, "STOPPING=1");
    if (error < 0)
        return problem_set(problem, "the event loop failed: %s; restart gpuvetd", strerror(-error));
    log_info("stopping");
    return true;
}

/* Gives the exit status, with the problem set unless that is 0. */
static int act(Daemon *daemon, Action action, Problem *problem) {
    if (action == ACTION_HELP) {
        flags_print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (action == ACTION_VERSION) {
        puts("gpuvetd " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    block_signals();
    daemon->defects = known_defects_open(daemon->config.known_defects, problem);
    if (!daemon->defects)
        return EXIT_USAGE;
    daemon->catalogue = catalogue_load(problem);
    if (!daemon->catalogue)
        return EXIT_FAILURE;
    if (!catalogue_select(daemon->catalogue, PROFILE_QUICK, &daemon->config.checks, &daemon->checks, problem))
        return EXIT_USAGE;
    if (action == ACTION_CHECK_CONFIG) {
        config_print(&daemon->config, stdout);
        return EXIT_SUCCESS;
    }
    return serve(daemon, problem) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    Daemon daemon = {.config = config_defaults()};
    Problem problem;
    Action action;
    int status = flags_read(argc, argv, &action, &daemon.config, &problem) ? act(&daemon, action, &problem)
                                                                           : EXIT_USAGE;
    if (status != EXIT_SUCCESS)
        log_error("%s", problem.text);
    close_parts(&daemon);
    return status;
}

#include "cli/event_loop.h"

#include <signal.h>
#include <string.h>

#include "common/util/log.h"

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static int caught_signal;

static int on_stop_signal(sd_event_source *source, const struct signalfd_siginfo *info, void *context) {
    (void)source;
    (void)context;
    caught_signal = (int)info->ssi_signo;
    return 0;
}

static void mask_signal(int how, int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigprocmask(how, &set, NULL);
}

static bool is_under_nohup(void) {
    struct sigaction action;
    return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

sd_event *event_loop_open(void) {
    mask_signal(SIG_BLOCK, SIGCHLD);
    sd_event *loop = NULL;
    int error = sd_event_new(&loop);
    for (size_t i = 0; error >= 0 && i < COUNT_OF(stop_signals); i++) {
        if (stop_signals[i] == SIGHUP && is_under_nohup())
            continue;
        mask_signal(SIG_BLOCK, stop_signals[i]);
        error = sd_event_add_signal(loop, NULL, stop_signals[i], on_stop_signal, NULL);
    }
    if (error >= 0)
        return loop;
    log_error("cannot make an event loop: %s; check the limit on open files", strerror(-error));
    event_loop_close(loop);
    return NULL;
}

void event_loop_close(sd_event *loop) {
    sd_event_unref(loop);
    /* Output to a full pipe may block for ever, and must stay interruptible. */
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        mask_signal(SIG_UNBLOCK, stop_signals[i]);
}

bool event_loop_wait(sd_event *loop, const bool *done) {
    while (!*done && !caught_signal) {
        int error = sd_event_run(loop, UINT64_MAX);
        if (error < 0) {
            log_error("the event loop failed: %s", strerror(-error));
            return false;
        }
    }
    return !caught_signal;
}

void event_loop_finish(sd_event *loop, const bool *done) {
    while (!*done && sd_event_run(loop, UINT64_MAX) >= 0)
        continue;
}

void event_loop_die_if_interrupted(void) {
    if (!caught_signal)
        return;
    log_error("stopped by SIG%s; unfinished work is not reported", sigabbrev_np(caught_signal));
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

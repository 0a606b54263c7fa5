#include "daemon/notify/delivery.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/paths.h"
#include "runner/process/spawn.h"

enum { ERRORS_KEPT = 400, READ_SIZE = 65536, TIMER_ACCURACY_US = 1000 };
/* The child that posts has its own timeout, which should come first, since it gives a better message. */
#define POSTING_GRACE_NS (5 * NS_PER_SECOND)

struct Delivery {
    Target target;
    int64_t timeout_ns;
    DeliveryCallback *done;
    void *context;
    pid_t pid; /* 0 unless it runs */
    sd_event_source *child, *errors, *deadline;
    Text error_tail;
    DeliveryEnd end;
};

json_t *delivery_new_message(const char *kind, const char *text, uint64_t id, int64_t wall_seconds) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    Text line = {0};
    text_printf(&line, "gpuvet on %s: ", host);
    /* Chat services take <!channel> and <http://…|…> for markup, and drivers choose some of these words. */
    for (; *text; text++) {
        text_append(&line, text, 1);
        if (*text == '<' && text[1] && (isalpha((unsigned char)text[1]) || strchr("!@#", text[1])))
            text_add(&line, " ");
    }
    json_t *message = json_pack("{so ss ss so ss so}", "id", json_sprintf("%016" PRIx64, id), "kind", kind,
                                "at", clock_format(wall_seconds).text, "host", json_text(host), "version",
                                PACKAGE_VERSION, "text", json_text(line.bytes));
    free(line.bytes);
    return message;
}

static void read_errors(Delivery *delivery) {
    char bytes[READ_SIZE];
    ssize_t length = read(sd_event_source_get_io_fd(delivery->errors), bytes, sizeof bytes);
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
        sd_event_source_set_enabled(delivery->errors, SD_EVENT_OFF);
    if (length <= 0)
        return;
    Text *tail = &delivery->error_tail;
    text_append(tail, bytes, (size_t)length);
    size_t excess = tail->length > ERRORS_KEPT ? tail->length - ERRORS_KEPT : 0;
    tail->length -= excess;
    memmove(tail->bytes, tail->bytes + excess, tail->length + 1);
}

static int on_errors(sd_event_source *source, int descriptor, uint32_t ready, void *context) {
    (void)source, (void)descriptor, (void)ready;
    read_errors(context);
    return 0;
}

/* A child that is killed is still reaped when it dies: its source then belongs to the loop. */
static void let_go(Delivery *delivery) {
    if (delivery->pid) {
        kill(-delivery->pid, SIGKILL);
        sd_event_source_set_userdata(delivery->child, NULL);
        sd_event_source_set_floating(delivery->child, true);
        delivery->pid = 0;
    }
    delivery->child = sd_event_source_unref(delivery->child);
    delivery->errors = sd_event_source_disable_unref(delivery->errors);
    delivery->deadline = sd_event_source_disable_unref(delivery->deadline);
}

static Problem stderr_tail(Delivery *delivery) {
    read_errors(delivery);
    Problem words;
    char *clean = text_clean(delivery->error_tail.bytes, delivery->error_tail.length);
    problem_set(&words, "%s", clean);
    free(clean);
    return words;
}

static void report_end(Delivery *delivery) {
    let_go(delivery);
    DeliveryEnd end = delivery->end;
    delivery->done(&end, delivery->context);
}

static DeliveryEnd judge_exit(Target target, int status, const Problem *words) {
    DeliveryEnd end = {.outcome = !status                                                  ? DELIVERY_DONE
                                  : target == TARGET_COMMAND || status == DELIVERY_REFUSED ? DELIVERY_REFUSED
                                                                                           : DELIVERY_FAILED};
    if (target == TARGET_WEBHOOK && *words->text) {
        end.how = *words;
    } else {
        problem_set(&end.how, "exited with status %d", status);
        end.stderr_tail = *words;
    }
    return end;
}

/* Processes that the command left in the background are not killed, since sendmail relies on them. */
static int on_child(sd_event_source *source, const siginfo_t *info, void *context) {
    Delivery *delivery = context;
    if (!delivery) {
        sd_event_source_set_floating(source, false);
        return 0;
    }
    delivery->pid = 0;
    delivery->end.stderr_tail = stderr_tail(delivery);
    const char *signal_name = sigabbrev_np(info->si_status);
    if (info->si_code == CLD_EXITED)
        delivery->end = judge_exit(delivery->target, info->si_status, &delivery->end.stderr_tail);
    else
        problem_set(&delivery->end.how, "was killed by SIG%s", signal_name ? signal_name : "RT");
    report_end(delivery);
    return 0;
}

static int on_deadline(sd_event_source *source, uint64_t now, void *context) {
    (void)source, (void)now;
    Delivery *delivery = context;
    if (delivery->pid) {
        problem_set(&delivery->end.how, "ran past its limit of %s, and was killed",
                    duration_format(delivery->timeout_ns).text);
        delivery->end.stderr_tail = stderr_tail(delivery);
    }
    report_end(delivery);
    return 0;
}

static void add_variable(TextList *variables, const char *name, const json_t *message, const char *key) {
    *APPEND(variables->items, variables->count) =
        xasprintf("%s=%s", name, json_get_text_or_empty(message, key));
}

static bool start(const NotifySettings *settings, Target target, const json_t *message, Spawned *spawned,
                  Problem *problem) {
    TextList words = {0}, variables = {0};
    json_t *input = json_deep_copy(message);
    bool valid = true;
    if (target == TARGET_COMMAND) {
        valid = notify_split_command(settings->command, &words, problem);
        add_variable(&variables, "GPUVET_MESSAGE_ID", message, "id");
        add_variable(&variables, "GPUVET_STATE", message, "state");
        add_variable(&variables, "GPUVET_SEVERITY", message, "severity");
        add_variable(&variables, "GPUVET_ACTION", message, "action");
        add_variable(&variables, "GPUVET_TEXT", message, "text");
    } else {
        *APPEND(words.items, words.count) = paths_client();
        text_list_add(&words, DELIVERY_POST_COMMAND);
        input = json_pack("{ss sI so}", "url", settings->webhook, "timeout_ms",
                          (json_int_t)(settings->timeout_ns / NS_PER_MS), "message", input);
    }
    text_list_add(&words, NULL);
    char *line = json_to_line(input);
    bool started = valid && spawn_program(words.items, &variables, line, spawned, problem);
    free(line);
    json_decref(input);
    text_list_clear(&words);
    text_list_clear(&variables);
    return started;
}

static bool watch(Delivery *delivery, sd_event *loop, const Spawned *spawned) {
    int error = sd_event_add_io(loop, &delivery->errors, spawned->errors, EPOLLIN, on_errors, delivery);
    if (error < 0)
        close(spawned->errors);
    else
        sd_event_source_set_io_fd_own(delivery->errors, true);
    if (error >= 0)
        error = sd_event_add_child(loop, &delivery->child, spawned->pid, WEXITED, on_child, delivery);
    if (error >= 0) {
        delivery->pid = spawned->pid;
        return true;
    }
    /* It has only just begun, so this wait is short. */
    kill(-spawned->pid, SIGKILL);
    waitpid(spawned->pid, NULL, 0);
    return problem_set(&delivery->end.how, "could not be watched: %s", strerror(-error));
}

Delivery *delivery_open(sd_event *loop, const NotifySettings *settings, Target target, const json_t *message,
                        DeliveryCallback *done, void *context) {
    Delivery *delivery = xmalloc(sizeof *delivery);
    *delivery = (Delivery){.target = target,
                           .timeout_ns = settings->timeout_ns,
                           .done = done,
                           .context = context,
                           .end.outcome = DELIVERY_FAILED};
    Spawned spawned;
    int64_t deadline = 0;
    if (start(settings, target, message, &spawned, &delivery->end.how) && watch(delivery, loop, &spawned))
        deadline =
            clock_monotonic_ns() + settings->timeout_ns + (target == TARGET_WEBHOOK ? POSTING_GRACE_NS : 0);
    if (sd_event_add_time(loop, &delivery->deadline, CLOCK_MONOTONIC, (uint64_t)deadline / 1000,
                          TIMER_ACCURACY_US, on_deadline, delivery) < 0)
        abort(); /* only for want of memory */
    return delivery;
}

void delivery_close(Delivery *delivery) {
    if (!delivery)
        return;
    let_go(delivery);
    free(delivery->error_tail.bytes);
    free(delivery);
}

#include "daemon/notify/sender.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "common/util/log.h"

#define CLOSING_GRACE_NS (3 * NS_PER_SECOND)

typedef struct {
    Sender *sender;
    Target target;
    Delivery *delivery; /* or NULL */
    int64_t sequence;   /* of its message */
    int64_t reloads;    /* the queue's, when it began */
} Sending;

struct Sender {
    sd_event *loop;
    NotifyQueue *queue;
    void (*on_change)(void *context);
    void *context;
    Sending sendings[TARGET_COUNT];
};

Sender *sender_open(sd_event *loop, NotifyQueue *queue, void (*on_change)(void *context), void *context) {
    Sender *sender = xmalloc(sizeof *sender);
    *sender = (Sender){.loop = loop, .queue = queue, .on_change = on_change, .context = context};
    for (Target target = 0; target < TARGET_COUNT; target++)
        sender->sendings[target] = (Sending){.sender = sender, .target = target};
    return sender;
}

static void on_attempt(const DeliveryEnd *end, void *context) {
    Sending *sending = context;
    NotifyQueue *queue = sending->sender->queue;
    const char *name = notify_target_name(sending->target);
    delivery_close(sending->delivery);
    sending->delivery = NULL;
    if (end->outcome == DELIVERY_DONE)
        log_info("message %" PRId64 " has reached the %s", sending->sequence, name);
    else
        log_warning("message %" PRId64 " has not reached the %s: it %s%s%s", sending->sequence, name,
                    end->how.text, *end->stderr_tail.text ? ": " : "", end->stderr_tail.text);
    Moment now = moment_now();
    notify_queue_take_attempt(queue, (DeliveryAttempt){sending->target, sending->sequence, end,
                                                       now.monotonic_ns, now.wall, sending->reloads});
    sending->sender->on_change(sending->sender->context);
}

int64_t sender_advance(Sender *sender, int64_t now_ns) {
    const NotifyQueue *queue = sender->queue;
    int64_t next_retry = INT64_MAX;
    for (Sending *sending = sender->sendings; sending < sender->sendings + TARGET_COUNT; sending++) {
        const json_t *message = sending->delivery ? NULL : notify_queue_due(queue, sending->target, now_ns);
        if (message) {
            sending->sequence = json_get_integer(message, "sequence", 0);
            sending->reloads = queue->reloads;
            sending->delivery =
                delivery_open(sender->loop, queue->settings, sending->target, message, on_attempt, sending);
        }
        int64_t retry = queue->targets[sending->target].retry_at_ns;
        if (retry > now_ns)
            next_retry = MIN(next_retry, retry);
    }
    return next_retry;
}

void sender_close(Sender *sender) {
    int64_t end = clock_monotonic_ns() + CLOSING_GRACE_NS;
    for (Sending *sending = sender->sendings; sending < sender->sendings + TARGET_COUNT; sending++) {
        for (int64_t left; sending->delivery && (left = end - clock_monotonic_ns()) > 0;)
            if (sd_event_run(sender->loop, (uint64_t)left / 1000) < 0)
                break;
        delivery_close(sending->delivery);
    }
    free(sender);
}

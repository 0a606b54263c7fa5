#include "daemon/courier.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "common/util/log.h"

#define CLOSING_GRACE_NS (3 * NS_PER_SECOND)

typedef struct {
    Courier *courier;
    Target target;
    Delivery *delivery; /* or NULL */
    int64_t sequence;   /* of its message */
    int64_t reloads;    /* the outbox's, when it began */
} Route;

struct Courier {
    sd_event *loop;
    Rig *rig;
    void (*on_change)(void *context);
    void *context;
    Route routes[TARGET_COUNT];
};

Courier *courier_open(sd_event *loop, Rig *rig, void (*on_change)(void *context), void *context) {
    Courier *courier = xmalloc(sizeof *courier);
    *courier = (Courier){.loop = loop, .rig = rig, .on_change = on_change, .context = context};
    for (Target target = 0; target < TARGET_COUNT; target++)
        courier->routes[target] = (Route){.courier = courier, .target = target};
    return courier;
}

static void on_attempt(const DeliveryEnd *end, void *context) {
    Route *route = context;
    Rig *rig = route->courier->rig;
    const char *name = notify_target_name(route->target);
    delivery_close(route->delivery);
    route->delivery = NULL;
    if (end->fate == DELIVERY_DONE)
        log_info("message %" PRId64 " has reached the %s", route->sequence, name);
    else
        log_warning("message %" PRId64 " has not reached the %s: it %s%s%s", route->sequence, name,
                    end->how.text, *end->last_words.text ? ": " : "", end->last_words.text);
    Moment now = moment_now();
    outbox_take_attempt(
        &rig->outbox, &rig->config->notify,
        (Attempt){route->target, route->sequence, end, now.monotonic_ns, now.wall, route->reloads},
        &rig->journal);
    route->courier->on_change(route->courier->context);
}

int64_t courier_advance(Courier *courier, int64_t now_ns) {
    const Rig *rig = courier->rig;
    int64_t next_retry = INT64_MAX;
    for (Route *route = courier->routes; route < courier->routes + TARGET_COUNT; route++) {
        const json_t *message = route->delivery ? NULL : outbox_due(&rig->outbox, route->target, now_ns);
        if (message) {
            route->sequence = json_get_integer(message, "sequence", 0);
            route->reloads = rig->outbox.reloads;
            route->delivery =
                delivery_open(courier->loop, &rig->config->notify, route->target, message, on_attempt, route);
        }
        int64_t retry = rig->outbox.boxes[route->target].retry_at_ns;
        if (retry > now_ns)
            next_retry = MIN(next_retry, retry);
    }
    return next_retry;
}

void courier_close(Courier *courier) {
    int64_t end = clock_monotonic_ns() + CLOSING_GRACE_NS;
    for (Route *route = courier->routes; route < courier->routes + TARGET_COUNT; route++) {
        for (int64_t left; route->delivery && (left = end - clock_monotonic_ns()) > 0;)
            if (sd_event_run(courier->loop, (uint64_t)left / 1000) < 0)
                break;
        delivery_close(route->delivery);
    }
    free(courier);
}

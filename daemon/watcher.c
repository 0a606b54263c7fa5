#include "daemon/watcher.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/model/card_sysfs.h"
#include "daemon/state/card_reports.h"

/* The log is polled, since a file that stands in for it cannot be waited for. In a flood the shorter wait
 * leaves the daemon most of its time. */
#define POLL_NS (500 * NS_PER_MS)
#define FLOOD_POLL_NS (100 * NS_PER_MS)
enum { TIMER_ACCURACY_US = 20000 };

struct Watcher {
    sd_event *events;
    sd_event_source *timer;
    Scheduler *scheduler;
    Rig *rig;
    void (*on_change)(void *context);
    void *context;

    KernelLog *log;
    size_t cards_followed;
    TextList
        *paths; /* of each device on the PCI bus; looked up once in a poll, and only if a line needs them */
    bool has_news;

    Reader *reader;
    int64_t read_ns; /* when the last reading began, or 0 */
    pid_t stuck_reader;
};

static bool is_followed(const RigDevice *device) {
    return device->selected && *device->identity.device.pci;
}

static void on_line(const LoggedSign *line, void *context) {
    Watcher *watcher = context;
    Rig *rig = watcher->rig;
    if (!watcher->paths) {
        watcher->paths = xcalloc(rig->device_count, sizeof(TextList));
        for (size_t i = 0; i < rig->device_count; i++)
            watcher->paths[i] = card_sysfs_path(rig->devices[i].identity.device.pci);
    }
    Moment now = moment_now();
    FOR_EACH_DEVICE(device, rig) {
        if (!is_followed(device) || rig_is_replaced(rig, device) ||
            !log_subject_covers(&line->subject, &device->identity.device,
                                &watcher->paths[device - rig->devices]))
            continue;
        if (!device->record.wants_proof && line->sign.kind != SIGN_NOTE)
            scheduler_delay_proof(watcher->scheduler, device, now);
        watcher->has_news |= card_reports_take_line(device, rig->incidents, line, now.wall, &rig->log);
    }
}

/* True if more lines may be waiting. */
static bool follow_log(Watcher *watcher) {
    Rig *rig = watcher->rig;
    size_t cards = 0;
    FOR_EACH_DEVICE(device, rig) {
        cards += is_followed(device);
    }
    /* A card that is seen for the first time may have lines since the boot too. */
    if (cards > watcher->cards_followed)
        kernel_log_rewind(watcher->log);
    watcher->cards_followed = cards;
    bool has_more = cards && kernel_log_read(watcher->log, on_line, watcher);
    for (size_t i = 0; watcher->paths && i < rig->device_count; i++)
        text_list_clear(&watcher->paths[i]);
    free(watcher->paths);
    watcher->paths = NULL;

    const char *problem = cards ? kernel_log_problem(watcher->log) : "";
    watcher->has_news |= !text_equal(problem, rig->log_problem.text);
    problem_set(&rig->log_problem, "%s", problem);
    return has_more;
}

static void on_reading(const Reading *reading, void *context) {
    Watcher *watcher = context;
    scheduler_take_reading(watcher->scheduler, reading, moment_now());
    rig_judge_incidents(watcher->rig, clock_wall_seconds());
    /* The next card's reading may hang, so storing and notifying wait for it only until the next poll. */
    watcher->has_news = true;
}

static void on_readings_end(const char *failure, pid_t stuck, void *context) {
    Watcher *watcher = context;
    watcher->rig->reading_problem = (Problem){0};
    if (failure)
        problem_set(&watcher->rig->reading_problem, "the cards' counters cannot be read: the worker %s%s",
                    failure, stuck ? ", and is stuck in the driver; reset the GPU or reboot" : "");
    watcher->stuck_reader = stuck;
    watcher_stop_reading(watcher);
    watcher->has_news = false;
    watcher->on_change(watcher->context);
}

static void read_if_due(Watcher *watcher, int64_t now_ns) {
    static const ReaderHandlers handlers = {on_reading, on_readings_end};
    const Rig *rig = watcher->rig;
    const Config *config = rig->config;
    if (watcher->reader || !config->watch_ns || holds_find(&rig->holds, NULL) ||
        (watcher->read_ns && now_ns - watcher->read_ns < config->watch_ns))
        return;
    watcher->read_ns = now_ns;
    if (watcher->stuck_reader && stuck_worker_exists(watcher->stuck_reader))
        return;
    const Device **cards = xcalloc(rig->device_count, sizeof(Device *));
    size_t count = 0;
    FOR_EACH_DEVICE(device, rig) {
        if (is_followed(device) && device->presence != PRESENCE_ABSENT)
            cards[count++] = &device->identity.device;
    }
    if (count)
        watcher->reader =
            reader_open(watcher->events, cards, count, config->driver_timeout_ns, &handlers, watcher);
    free(cards);
}

static int on_timer(sd_event_source *source, uint64_t due, void *context) {
    (void)due;
    Watcher *watcher = context;
    const Rig *rig = watcher->rig;
    int64_t wait_ns = rig->config->watch_ns ? MIN(POLL_NS, rig->config->watch_ns) : POLL_NS;
    /* After a boot, other cards may be at the old addresses. Under a hold on the rig no driver will say so.
     */
    if (rig->discovered || holds_find(&rig->holds, NULL)) {
        wait_ns = follow_log(watcher) ? FLOOD_POLL_NS : wait_ns;
        read_if_due(watcher, clock_monotonic_ns());
    }
    if (watcher->has_news)
        watcher->on_change(watcher->context);
    watcher->has_news = false;
    sd_event_source_set_time(source, (uint64_t)(clock_monotonic_ns() + wait_ns) / 1000);
    return sd_event_source_set_enabled(source, SD_EVENT_ONESHOT);
}

Watcher *watcher_open(sd_event *events, Scheduler *scheduler, KernelLog *log,
                      void (*on_change)(void *context), void *context) {
    Watcher *watcher = xmalloc(sizeof *watcher);
    *watcher = (Watcher){.events = events,
                         .scheduler = scheduler,
                         .rig = scheduler->rig,
                         .on_change = on_change,
                         .context = context,
                         .log = log};
    if (sd_event_add_time(events, &watcher->timer, CLOCK_MONOTONIC, 0, TIMER_ACCURACY_US, on_timer, watcher) <
        0)
        abort(); /* out of memory: the loop has a timer on this clock already */
    return watcher;
}

void watcher_stop_reading(Watcher *watcher) {
    reader_close(watcher->reader);
    watcher->reader = NULL;
}

void watcher_close(Watcher *watcher) {
    if (!watcher)
        return;
    watcher_stop_reading(watcher);
    sd_event_source_disable_unref(watcher->timer);
    free(watcher);
}

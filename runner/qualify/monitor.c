#include "runner/qualify/monitor.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/model/card_sysfs.h"
#include "runner/signs/reader.h"

#define POLL_NS (100 * NS_PER_MS)
#define SHORTEST_INTERVAL_NS (2 * NS_PER_SECOND)
#define READING_LIMIT_NS (60 * NS_PER_SECOND)
enum { READINGS = 120, TIMER_ACCURACY_US = 20000, MOST_LOG_READS = 64 };

struct QualifyMonitor {
    sd_event *events;
    sd_event_source *timer;
    Qualification *qualification;
    void (*on_read)(void *context);
    void *context;

    const Device **cards; /* those that have an address */
    TextList *paths;      /* of each on the PCI bus */
    size_t card_count;
    KernelLog *log;
    bool is_past_earlier_lines;

    Reader *reader;
    int64_t read_ns;
    bool is_awaited; /* the qualification waits for the reading under way */
    bool is_stuck;
};

static void on_line(const LoggedSign *line, void *context) {
    const QualifyMonitor *monitor = context;
    for (size_t i = 0; i < monitor->card_count; i++)
        if (log_subject_covers(&line->subject, monitor->cards[i], &monitor->paths[i]))
            qualification_take_line(monitor->qualification, monitor->cards[i]->id, &line->sign,
                                    !monitor->is_past_earlier_lines);
}

/* Each read takes about 2,000 lines. */
static void follow_log(QualifyMonitor *monitor, int most_reads) {
    if (!monitor->card_count)
        return;
    for (int reads = 0; reads < most_reads && kernel_log_read(monitor->log, on_line, monitor); reads++)
        continue;
    monitor->is_past_earlier_lines |= !*kernel_log_problem(monitor->log);
    qualification_note_gap(monitor->qualification, kernel_log_problem(monitor->log));
}

static void on_reading(const Reading *reading, void *context) {
    const QualifyMonitor *monitor = context;
    qualification_take_reading(monitor->qualification, reading->device, &reading->sensors, moment_now());
}

static void end_reading(QualifyMonitor *monitor) {
    if (!monitor->is_awaited)
        return;
    follow_log(monitor, MOST_LOG_READS);
    qualification_end_reading(monitor->qualification);
    monitor->on_read(monitor->context);
}

static void on_readings_end(const char *failure, pid_t stuck, void *context) {
    QualifyMonitor *monitor = context;
    if (failure) {
        char *words = xasprintf("a reading of the cards' counters failed: the worker %s", failure);
        qualification_note_gap(monitor->qualification, words);
        free(words);
    }
    /* A driver that hangs a query of its counters is not fit for jobs. */
    for (size_t i = 0; stuck && i < monitor->card_count; i++)
        qualification_drop_card(monitor->qualification, monitor->cards[i], ACTION_REBOOT,
                                "the worker that reads the counters is stuck in the driver");
    monitor->is_stuck = stuck;
    reader_close(monitor->reader);
    monitor->reader = NULL;
    end_reading(monitor);
}

static int on_timer(sd_event_source *source, uint64_t due, void *context) {
    static const ReaderHandlers handlers = {on_reading, on_readings_end};
    (void)due;
    QualifyMonitor *monitor = context;
    int64_t now_ns = clock_monotonic_ns(),
            interval_ns =
                MAX(qualification_duration_ns(monitor->qualification) / READINGS, SHORTEST_INTERVAL_NS);
    sd_event_source_set_time(source, (uint64_t)(now_ns + POLL_NS) / 1000);
    sd_event_source_set_enabled(source, SD_EVENT_ONESHOT);
    follow_log(monitor, 1);
    bool is_awaited = qualification_awaits_reading(monitor->qualification);
    if (monitor->reader || (!is_awaited && now_ns - monitor->read_ns < interval_ns))
        return 0;
    monitor->is_awaited = is_awaited;
    monitor->read_ns = now_ns;
    if (monitor->card_count && !monitor->is_stuck)
        monitor->reader = reader_open(monitor->events, monitor->cards, monitor->card_count, READING_LIMIT_NS,
                                      &handlers, monitor);
    else
        end_reading(monitor);
    return 0;
}

QualifyMonitor *qualify_monitor_open(sd_event *events, Qualification *qualification, KernelLog *log,
                                     void (*on_read)(void *context), void *context) {
    QualifyMonitor *monitor = xmalloc(sizeof *monitor);
    *monitor = (QualifyMonitor){
        .events = events, .qualification = qualification, .on_read = on_read, .context = context, .log = log};
    kernel_log_rewind(log);
    const Device *card;
    for (size_t i = 0, paths = 0; (card = qualification_card(qualification, i)); i++)
        if (*card->pci) {
            *APPEND(monitor->cards, monitor->card_count) = card;
            *APPEND(monitor->paths, paths) = card_sysfs_path(card->pci);
        }
    follow_log(monitor, MOST_LOG_READS);
    if (sd_event_add_time(events, &monitor->timer, CLOCK_MONOTONIC, 0, TIMER_ACCURACY_US, on_timer, monitor) <
        0)
        abort(); /* out of memory */
    return monitor;
}

void qualify_monitor_close(QualifyMonitor *monitor) {
    if (!monitor)
        return;
    sd_event_source_disable_unref(monitor->timer);
    reader_close(monitor->reader);
    for (size_t i = 0; i < monitor->card_count; i++)
        text_list_clear(&monitor->paths[i]);
    free(monitor->paths);
    free(monitor->cards);
    free(monitor);
}

#include "daemon/announcer.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "daemon/standing.h"
#include "daemon/status.h"

static void warn_of_rig(News *warnings, const char *line) {
    news_add(warnings, true, (Topic){0}, "%s", line);
}

static News list_warnings(const Rig *rig, int64_t now) {
    News warnings = {0};
    /* That explanation covers broken drivers too, and only a complete survey tells if it is needed. */
    if (rig->no_device)
        warn_of_rig(&warnings, rig->no_device);
    for (size_t i = 0; rig->surveyed && !rig->no_device && i < rig->driver_problems.count; i++)
        warn_of_rig(&warnings, rig->driver_problems.items[i]);
    if (*rig->storage.text)
        warn_of_rig(&warnings, rig->storage.text);

    if (rig->set_aside) {
        char *line = status_describe_set_aside(rig);
        warn_of_rig(&warnings, line);
        free(line);
    }

    /* Every other state comes with a run, which has its own line. */
    size_t count;
    Standing *list = standing_list(rig, now, &count);
    for (const Standing *each = list; each < list + count; each++)
        if (!each->known || each->known->presence == PRESENCE_ABSENT || each->verdict.state == STATE_STALE)
            news_add(&warnings, true, (Topic){.device = each->device->id}, "%s is %s: %s", each->device->id,
                     verdict_state_name(each->verdict.state), each->verdict.reason);
    free(list);
    return warnings;
}

static void publish(News *news) {
    for (size_t i = 0; i < news->count; i++)
        news_log(&news->items[i]);
    news_clear(news);
}

void announcer_update(Announcer *announcer, Rig *rig) {
    publish(&rig->journal.device_news);
    for (size_t i = 0; i < rig->journal.news.count; i++)
        log_info("%s", rig->journal.news.items[i]);
    text_list_clear(&rig->journal.news);

    int64_t now = clock_wall_seconds();
    News warnings = list_warnings(rig, now);
    for (size_t i = 0; i < warnings.count; i++)
        if (!news_has(&announcer->warnings, warnings.items[i].line))
            news_log(&warnings.items[i]);

    Verdict verdict = standing_of_rig(rig, now);
    char *status = xasprintf("STATUS=%s: %s", verdict_state_name(verdict.state), verdict.reason);
    if (!text_equal(status, announcer->status))
        sd_notify(0, status);
    announcer_clear(announcer);
    *announcer = (Announcer){warnings, status};
}

static void list_faults(const Run *run, News *news) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result_is_new_fault(result))
            news_add(news, true, (Topic){.device = run->device.id, .check = result->check, .run = run->id},
                     "%s: %s in %s: %s", run->device.id, outcome_name(result->outcome), result->check,
                     result->message ? result->message : "no message");
}

void announcer_take_run(Rig *rig, Run *run) {
    const RigDevice *device = rig_find(rig, run->device.id);
    Moment now = moment_now();
    if (run_is_rerun(run)) {
        rig_apply_run(rig, run, now);
        return;
    }
    News news = {0};
    list_faults(run, &news);
    rig_apply_run(rig, run, now);
    const Run *last = device->last_run;
    const char *interruption = *last->details.interrupted ? last->details.interrupted : NULL;
    Verdict verdict = standing_of_device(rig, device, now.wall);
    Topic topic = {.device = last->device.id, .run = last->id};
    if (run_was_put_off(last))
        news_add(&news, false, topic, "a %s run on %s is put off: %s", profile_name(last->profile),
                 last->device.id, interruption ? interruption : device->dossier.busy);
    else
        news_add(&news, !verdict_is_healthy(verdict.state), topic, "%s is %s after a %s run of %s: %s",
                 last->device.id, verdict_state_name(verdict.state), profile_name(last->profile),
                 duration_format_rounded(last->wall_ns).text, verdict.reason);
    publish(&news);
}

void announcer_clear(Announcer *announcer) {
    news_clear(&announcer->warnings);
    free(announcer->status);
    announcer->status = NULL;
}

/* A qualification as JSON. */
#include <inttypes.h>
#include <limits.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "runner/qualify/internal.h"
#include "runner/qualify/qualification.h"

static json_t *time_to_json(Moment moment) {
    return moment.wall ? json_string(clock_format(moment.wall).text) : json_null();
}

static NextStep step_for(const Qualification *qualification, const Card *card) {
    NextStep step = next_step(card->action, &card->device, 0);
    if (card->action == ACTION_WAIT)
        next_step_advise(&step, "Qualify it again once that is over.");
    /* Without the daemon, nothing is stored that a report could be made from. */
    if (!qualification->id && card->action == ACTION_REPLACE)
        next_step_advise(&step, "Take the card out of service, and send this record with its return.");
    if (!qualification->id && card->action == ACTION_REPLACE)
        *step.command = '\0';
    if (!qualification->id && card->action == ACTION_REPORT_DRIVER_BUG && card->fault_count)
        next_step_command(&step, "gpuvet run --devices %s --profile deep --check %s --report .",
                          card->device.id, card->faults->check);
    return step;
}

static json_t *card_to_summary(const Qualification *qualification, const Card *card) {
    bool is_over = qualification_is_over(qualification);
    NextStep step = step_for(qualification, card);
    json_t *json = json_pack("{so so? so?}", "device", device_to_brief_json(&card->device), "passed",
                             is_over ? json_boolean(!card->failures.count) : NULL, "reason",
                             card->failures.count ? json_text(*card->failures.items) : NULL);
    json_object_update_new(json, next_step_to_json(&step));
    return json;
}

static json_t *coverage_to_json(const Coverage *coverage) {
    return json_pack("{sI sI sI sI sf sI sf sI so?}", "passed", (json_int_t)coverage->passed, "skipped",
                     (json_int_t)coverage->skipped, "known", (json_int_t)coverage->known, "values",
                     (json_int_t)coverage->values, "operations", coverage->operations, "memory_mib",
                     (json_int_t)coverage->memory_mib, "memory_percent", coverage->memory_percent, "units",
                     (json_int_t)coverage->units, "units_reached",
                     coverage->units_reached > 0 ? json_integer((json_int_t)coverage->units_reached) : NULL);
}

static json_t *details_to_json(const Card *card) {
    json_t *speeds = json_array();
    UnitSet units = {0};
    for (size_t i = 0; i < SPEED_COUNT; i++)
        if (card->speeds[i] > 0)
            json_array_append_new(speeds, json_pack("{ss ss sf}", "name", speed_names[i].name, "unit",
                                                    speed_names[i].unit, "value", card->speeds[i]));
    for (size_t i = 0; i < card->fault_count; i++)
        unit_set_add_all(&units, &card->faults[i].units);
    return json_pack("{ss so so so so so so so so so so so}",        //
                     "type", device_type_name(card->device.type),    //
                     "uuid", json_text_or_null(card->device.uuid),   //
                     "failures", json_text_list(&card->failures),    //
                     "units", unit_set_to_json(&units),              //
                     "remarks", json_text_list(&card->remarks),      //
                     "covered", coverage_to_json(&card->coverage),   //
                     "speeds", speeds,                               //
                     "runs", json_deep_copy(card->runs),             //
                     "before", sensors_to_json(&card->before),       //
                     "after", sensors_to_json(&card->counters.last), //
                     "log", json_deep_copy(card->log),               //
                     "timeline", json_deep_copy(card->timeline));
}

static json_t *outcome_to_json(const Qualification *qualification) {
    size_t passed = 0, count = qualification->card_count;
    int64_t lacking = qualification_count_lacking(qualification);
    bool has_failed = lacking;
    FOR_EACH_CARD(card, qualification) {
        passed += !card->failures.count;
        has_failed |= card->action > ACTION_WAIT;
    }
    if (!qualification_is_over(qualification))
        return json_pack("{ss so}", "state", QUALIFY_RUNNING, "reason",
                         json_sprintf("%zu card%s under test", count, count == 1 ? " is" : "s are"));
    const char *state = has_failed                 ? QUALIFY_FAILED
                        : count && passed == count ? QUALIFY_PASSED
                                                   : QUALIFY_INCOMPLETE;
    Text words = {0};
    if (qualification->stop_reason)
        text_printf(&words, "%s; ", qualification->stop_reason);
    if (lacking)
        text_printf(&words, "%" PRId64 " of %" PRId64 " expected GPUs %s missing; ", lacking,
                    qualification->expected_gpus, lacking == 1 ? "is" : "are");
    text_printf(&words, "%zu of %zu card%s passed%s", passed, count, text_plural(count),
                qualification->globs.count ? " the checks that were chosen" : "");
    json_t *json = json_pack("{ss so}", "state", state, "reason", json_text(words.bytes));
    free(words.bytes);
    return json;
}

static json_t *steps_to_json(const Qualification *qualification) {
    json_t *steps = json_array();
    for (Step step = STEP_QUICK; step < STEP_AFTER && step <= qualification->step; step++) {
        bool was_taken = step == qualification->step;
        FOR_EACH_CARD(card, qualification) {
            for (size_t i = 0; i < json_array_size(card->runs); i++)
                was_taken |=
                    text_equal(json_get_text(json_array_get(card->runs, i), "step"), step_names[step]);
        }
        if (was_taken)
            json_array_append_new(steps,
                                  json_pack("{ss sI}", "name", step_names[step], "ms",
                                            (json_int_t)(qualification->step_began_ns[step] / NS_PER_MS)));
    }
    return steps;
}

static json_t *setting_to_json(const Qualification *qualification) {
    struct utsname system = {0};
    char host[HOST_NAME_MAX + 1] = "";
    uname(&system);
    gethostname(host, sizeof host);
    const json_t *against = qualification->against;
    return json_pack("{so? so ss so so sI so so?}",                                    //
                     "id", qualification->id ? json_integer(qualification->id) : NULL, //
                     "host", json_text(host),                                          //
                     "version", PACKAGE_VERSION,                                       //
                     "kernel", json_text(system.release),                              //
                     "note", json_text_or_null(qualification->note),                   //
                     "duration_ns", (json_int_t)qualification->duration_ns,            //
                     "checks", json_text_list(&qualification->globs),                  //
                     "against",
                     against
                         ? json_pack("{so so}", "host", json_text(json_get_text_or_empty(against, "host")),
                                     "started", json_text(json_get_text_or_empty(against, "started")))
                         : NULL);
}

json_t *qualification_to_summary(const Qualification *qualification, Moment now) {
    json_t *json = outcome_to_json(qualification), *cards = json_array();
    Moment end = qualification_is_over(qualification) ? qualification->finished : now;
    FOR_EACH_CARD(card, qualification) {
        json_array_append_new(cards, card_to_summary(qualification, card));
    }
    json_object_update_new(json, setting_to_json(qualification));
    json_object_update_new(
        json, json_pack("{so so sI so so s[] s[] so}",                                                   //
                        "started", time_to_json(qualification->started),                                 //
                        "finished", time_to_json(qualification->finished),                               //
                        "wall_ns", (json_int_t)(end.monotonic_ns - qualification->started.monotonic_ns), //
                        "steps", steps_to_json(qualification),                                           //
                        "gaps", json_text_list(&qualification->gaps),                                    //
                        "closed_incidents", "open_incidents",                                            //
                        "cards", cards));
    return json;
}

json_t *qualification_to_record(const Qualification *qualification, Moment now) {
    json_t *json = qualification_to_summary(qualification, now);
    for (size_t i = 0; i < qualification->card_count; i++)
        json_object_update_new(json_array_get(json_object_get(json, "cards"), i),
                               details_to_json(&qualification->cards[i]));
    return json;
}

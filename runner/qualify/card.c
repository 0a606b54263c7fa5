/* Gathers what one card's runs, counters and lines of the log show. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/unit_coverage.h"
#include "runner/qualify/internal.h"

enum { MOST_FAULTS = 32, MOST_LINES = 32, MOST_READINGS = 1000 };

const SpeedName speed_names[SPEED_COUNT] = {
    {"memory_write", "GB/s"}, {"memory_read", "GB/s"},        {"fp32", "GFLOP/s"},
    {"fp64", "GFLOP/s"},      {"to_device", "GB/s"},          {"to_host", "GB/s"},
    {"soak", "GFLOP/s"},      {"to_device_together", "GB/s"}, {"to_host_together", "GB/s"}};

Card card_new(const Device *device, const QualifyHistory *history) {
    Card card = {.device = *device,
                 .failed_checks = text_list_copy(&history->failed_checks),
                 .failed_units = history->failed_units,
                 .runs = json_array(),
                 .timeline = json_array(),
                 .log = json_array(),
                 .counters = {.best_link = history->best_link, .accepted_link = history->accepted_link}};
    if (history->accepted_speeds)
        memcpy(card.accepted_speeds, history->accepted_speeds, sizeof card.accepted_speeds);
    return card;
}

void card_clear(Card *card) {
    text_list_clear(&card->failed_checks);
    json_decref(card->runs);
    json_decref(card->timeline);
    json_decref(card->log);
    for (Step step = 0; step < STEP_COUNT; step++)
        text_list_clear(&card->passed[step]);
    free(card->faults);
    counters_clear(&card->counters);
    free(card->signs.items);
    free(card->deferred.items);
    text_list_clear(&card->remarks);
    text_list_clear(&card->failures);
}

void card_add_failure(Card *card, Action action, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments);
    va_end(arguments);
    TextList *failures = &card->failures;
    if (text_list_has(failures, words)) {
        free(words);
        return;
    }
    *APPEND(failures->items, failures->count) = words;
    if (action <= card->action)
        return;
    card->action = action;
    memmove(failures->items + 1, failures->items, (failures->count - 1) * sizeof words);
    *failures->items = words;
}

static void keep_sign(Signs *kept, const Sign *sign) {
    for (const Sign *each = kept->items; each < kept->items + kept->count; each++)
        if (text_equal(each->check, sign->check) && text_equal(each->variant, sign->variant))
            return;
    if ((sign->kind == SIGN_DOUBT || sign->kind == SIGN_FAULT) && sign->course != SIGN_ENDS &&
        kept->count < MOST_FAULTS)
        *APPEND(kept->items, kept->count) = *sign;
}

/* Leaves `signs` empty. */
static void keep_signs(Card *card, Signs *signs) {
    for (size_t i = 0; i < signs->count; i++)
        keep_sign(&card->signs, &signs->items[i]);
    free(signs->items);
    *signs = (Signs){0};
}

void card_take_reading(Card *card, const SensorReadings *sensors, int64_t elapsed_ns, int64_t now) {
    static const Sensor plotted[] = {SENSOR_POWER, SENSOR_TEMPERATURE, SENSOR_CORE_CLOCK,
                                     SENSOR_MEMORY_CLOCK};
    if (card->begun == STEP_BEFORE)
        card->before = *sensors;
    Signs signs = {0};
    counters_take(&card->counters, sensors, false, now, &signs);
    keep_signs(card, &signs);
    SensorReadings shown = *sensors;
    memset(shown.has, 0, sizeof shown.has);
    for (size_t i = 0; i < COUNT_OF(plotted); i++)
        shown.has[plotted[i]] = sensors->has[plotted[i]];
    json_t *point = sensors_to_json(&shown);
    if (json_object_size(point) && json_array_size(card->timeline) < MOST_READINGS) {
        json_object_set_new(point, "ms", json_integer(elapsed_ns / NS_PER_MS));
        json_array_append(card->timeline, point);
    }
    json_decref(point);
}

/* The newest lines are kept, so that a boot's worth of old ones hides none of the qualification's. */
void card_take_line(Card *card, const Sign *sign, bool is_earlier) {
    json_t *line = sign_to_json(sign);
    json_object_set_new(line, "earlier", json_boolean(is_earlier));
    if (json_array_size(card->log) >= MOST_LINES)
        json_array_remove(card->log, 0);
    json_array_append_new(card->log, line);
    /* A reset may have mended an earlier fault. One that calls for more still stands, since the log begins at
     * the boot. */
    if (is_earlier && sign->action <= ACTION_RESET)
        return;
    if (!sign_may_be_own_doing(sign))
        keep_sign(&card->signs, sign);
    else if (llabs(sign->at - card->known_crash_at) > SIGN_AFTERMATH_SECONDS)
        keep_sign(card->is_running ? &card->deferred : &card->signs, sign);
}

static void keep_fault(Card *card, const Result *result) {
    Fault *fault = APPEND(card->faults, card->fault_count);
    *fault = (Fault){.step = card->begun, .outcome = result->outcome, .units = result->units};
    text_copy_line(fault->check, sizeof fault->check, result->check);
    text_copy_line(fault->signature, sizeof fault->signature, result->signature ? result->signature : "");
    text_copy_line(fault->message, sizeof fault->message, result->message ? result->message : "");
}

static void take_coverage(Card *card, const Result *result) {
    Coverage *coverage = &card->coverage;
    double percent = result_get_metric(result, METRIC_MEMORY_COVERAGE);
    coverage->passed++;
    coverage->values += result->values_checked;
    coverage->operations += fmax(result_get_metric(result, METRIC_OPERATIONS), 0);
    coverage->units = fmax(coverage->units, result_get_metric(result, METRIC_UNITS));
    /* The fewest that any check of the hunt has reached. */
    double reached = result_get_metric(result, METRIC_UNITS_REACHED);
    if (card->begun == STEP_HUNT && reached > 0)
        coverage->units_reached =
            coverage->units_reached > 0 ? fmin(coverage->units_reached, reached) : reached;
    if (percent > coverage->memory_percent) {
        coverage->memory_percent = percent;
        coverage->memory_mib = result_get_metric(result, METRIC_MEMORY_TESTED);
    }
    text_list_add(&card->passed[card->begun], result->check);
    Text gaps = {0};
    UnitCoverage units = unit_coverage_of(result);
    unit_coverage_describe_gaps(&units, &gaps);
    if (gaps.length && card->begun == STEP_HUNT)
        *APPEND(card->remarks.items, card->remarks.count) =
            xasprintf("%s, in %s", gaps.bytes + strlen("; "), result->check);
    free(gaps.bytes);
}

static void take_speeds(Card *card, const Run *run) {
    static const SpeedMetric soak = {.check = "throughput.soak", .metric = "flop_rate"};
    CardSpeeds speeds = card_speeds_of(run);
    if (card->begun == STEP_SOAK) {
        card->speeds[SPEED_SOAK] = speed_in_run(&soak, run);
        card->soak_sensors = speeds.sensors;
    } else if (card->begun == STEP_LINKS) {
        card->speeds[SPEED_TO_DEVICE_TOGETHER] = speeds.of[SPEED_TO_DEVICE];
        card->speeds[SPEED_TO_HOST_TOGETHER] = speeds.of[SPEED_TO_HOST];
    } else if (card->begun == STEP_MEMORY) {
        card->speed_sensors = speeds.sensors;
    }
    /* The best counts, since cards that share a switch or a socket slow each other's transfers. */
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++)
        card->speeds[i] = fmax(card->speeds[i], speeds.of[i]);
}

static void note_untested(Card *card, const Run *run) {
    const char *step = step_names[card->begun];
    if (*run->details.interrupted || run->counts.outcomes[OUTCOME_BUSY]) {
        card_add_failure(card, ACTION_WAIT, "it was not tested to the end: %s",
                         *run->details.interrupted
                             ? run->details.interrupted
                             : run_first_message(run, OUTCOME_BUSY, "no reason was given"));
        card->is_dropped = true;
    } else if (card->begun == STEP_HUNT && run->device.limits.compute_units == 1) {
        text_list_add(&card->remarks, "it has one compute unit, so the hunt had none to compare it with");
    } else if (!run_tested_anything(run)) {
        card_add_failure(card, ACTION_WAIT, "the step %s tested nothing: %s", step,
                         run_first_message(run, OUTCOME_SKIP, "no reason was given"));
    }
}

void card_take_run(Card *card, const Run *run, bool is_partial) {
    memcpy(card->device.driver_version, run->device.driver_version, sizeof card->device.driver_version);
    json_array_append_new(card->runs,
                          json_pack("{ss so? ss so sI so}", "step", step_names[card->begun], "id",
                                    run->id ? json_integer(run->id) : NULL, "profile",
                                    profile_name(run->profile), "seed", json_hex(run->seed), "wall_ns",
                                    (json_int_t)run->wall_ns, "counts", run_counts_to_json(&run->counts)));
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        if (result->outcome == OUTCOME_PASS)
            take_coverage(card, result);
        if (result_is_new_fault(result) && card->fault_count < MOST_FAULTS)
            keep_fault(card, result);
        /* More load on a card that hangs would only cost more timeouts, and may take the machine down. */
        card->is_dropped |= result_is_new_fault(result) && result->outcome == OUTCOME_TIMEOUT;
    }
    card->coverage.skipped += run->counts.outcomes[OUTCOME_SKIP];
    card->coverage.known += run->counts.known;
    if (run_has_known_crash(run)) {
        card->known_crash_at = run->finished;
        card->deferred.count = 0;
    }
    note_untested(card, run);
    if (!run->details.contended && !card->is_dropped)
        take_speeds(card, run);
    /* A few checks may end before an idle link has come up to speed. */
    bool is_loaded =
        !card->is_dropped && run_tested_anything(run) && (!is_partial || card->begun == STEP_LINKS);
    counters_take_run(&card->counters, run, is_loaded, &card->deferred);
    keep_signs(card, &card->deferred);
}

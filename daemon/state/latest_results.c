#include "daemon/state/latest_results.h"

#include <stdlib.h>
#include <string.h>

/* The family is the name up to its first dot. */
static RunCounts *counts_for(LatestResults *latest, const char *check) {
    FamilyCounts added = {0};
    text_copy_line(added.name, sizeof added.name, check);
    added.name[strcspn(added.name, ".")] = '\0';
    for (size_t i = 0; i < latest->family_count; i++)
        if (text_equal(latest->families[i].name, added.name))
            return &latest->families[i].counts;
    FamilyCounts *family = APPEND(latest->families, latest->family_count);
    *family = added;
    return &family->counts;
}

void latest_results_take_counts(LatestResults *latest, const Run *run) {
    free(latest->families);
    latest->families = NULL;
    latest->family_count = 0;
    latest->families_run = run->id;
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        run_counts_add(counts_for(latest, result->check), result);
}

void latest_results_take_speeds(LatestResults *latest, const Run *run, bool drop_others) {
    for (size_t i = 0; i < SPEED_METRIC_COUNT; i++) {
        double value = speed_in_run(&speed_metrics[i], run);
        if (value > 0 || drop_others)
            latest->speeds[i] = value;
    }
}

RunCounts latest_results_total(const LatestResults *latest) {
    RunCounts total = {0};
    for (size_t i = 0; i < latest->family_count; i++) {
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            total.outcomes[outcome] += latest->families[i].counts.outcomes[outcome];
        total.known += latest->families[i].counts.known;
    }
    return total;
}

void latest_results_clear(LatestResults *latest) {
    free(latest->families);
    *latest = (LatestResults){0};
}

json_t *latest_results_to_json(const LatestResults *latest) {
    json_t *families = json_object(), *list = json_array();
    for (size_t i = 0; i < latest->family_count; i++)
        json_object_set_new(families, latest->families[i].name,
                            run_counts_to_json(&latest->families[i].counts));
    for (size_t i = 0; i < SPEED_METRIC_COUNT; i++)
        if (latest->speeds[i] > 0)
            json_array_append_new(list, speed_to_json(&speed_metrics[i], latest->speeds[i]));
    return json_pack("{so so so}", "families", families, "families_run",
                     latest->families_run ? json_integer(latest->families_run) : json_null(), "figures",
                     list);
}

LatestResults latest_results_from_json(const json_t *json) {
    LatestResults latest = {.families_run = json_get_integer(json, "families_run", 0)};
    const char *name;
    json_t *item;
    json_object_foreach(json_object_get(json, "families"), name, item) {
        *counts_for(&latest, name) = run_counts_from_json(item);
    }
    for (size_t i = 0; i < SPEED_METRIC_COUNT; i++)
        latest.speeds[i] = speed_in_list(&speed_metrics[i], json_object_get(json, "figures"));
    return latest;
}

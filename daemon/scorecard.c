#include "daemon/scorecard.h"

#include <stdlib.h>
#include <string.h>

/* The family is the name up to its first dot. */
static RunCounts *counts_for(Scorecard *scorecard, const char *check) {
    FamilyCounts added = {0};
    text_copy_line(added.name, sizeof added.name, check);
    added.name[strcspn(added.name, ".")] = '\0';
    for (size_t i = 0; i < scorecard->family_count; i++)
        if (text_equal(scorecard->families[i].name, added.name))
            return &scorecard->families[i].counts;
    FamilyCounts *family = APPEND(scorecard->families, scorecard->family_count);
    *family = added;
    return &family->counts;
}

void scorecard_take_counts(Scorecard *scorecard, const Run *run) {
    free(scorecard->families);
    scorecard->families = NULL;
    scorecard->family_count = 0;
    scorecard->families_run = run->id;
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        RunCounts *counts = counts_for(scorecard, result->check);
        counts->outcomes[result->outcome]++;
        counts->known += result->known_id && outcome_is_fault(result->outcome);
    }
}

void scorecard_take_figures(Scorecard *scorecard, const Run *run, bool drop_others) {
    for (size_t i = 0; i < SPEED_METRIC_COUNT; i++) {
        double value = speed_in_run(&speed_metrics[i], run);
        if (value > 0 || drop_others)
            scorecard->figures[i] = value;
    }
}

RunCounts scorecard_total(const Scorecard *scorecard) {
    RunCounts total = {0};
    for (size_t i = 0; i < scorecard->family_count; i++) {
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            total.outcomes[outcome] += scorecard->families[i].counts.outcomes[outcome];
        total.known += scorecard->families[i].counts.known;
    }
    return total;
}

void scorecard_clear(Scorecard *scorecard) {
    free(scorecard->families);
    *scorecard = (Scorecard){0};
}

json_t *scorecard_to_json(const Scorecard *scorecard) {
    json_t *families = json_object(), *list = json_array();
    for (size_t i = 0; i < scorecard->family_count; i++) {
        const FamilyCounts *family = &scorecard->families[i];
        json_t *counts = json_object();
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            json_object_set_new(counts, outcome_name(outcome),
                                json_integer(family->counts.outcomes[outcome]));
        json_object_set_new(counts, "known", json_integer(family->counts.known));
        json_object_set_new(families, family->name, counts);
    }
    for (size_t i = 0; i < SPEED_METRIC_COUNT; i++)
        if (scorecard->figures[i] > 0)
            json_array_append_new(list, speed_to_json(&speed_metrics[i], scorecard->figures[i]));
    return json_pack("{so so so}", "families", families, "families_run",
                     scorecard->families_run ? json_integer(scorecard->families_run) : json_null(), "figures",
                     list);
}

Scorecard scorecard_from_json(const json_t *json) {
    Scorecard scorecard = {.families_run = json_get_integer(json, "families_run", 0)};
    const char *name;
    json_t *item;
    json_object_foreach(json_object_get(json, "families"), name, item) {
        RunCounts *counts = counts_for(&scorecard, name);
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            counts->outcomes[outcome] = json_get_integer(item, outcome_name(outcome), 0);
        counts->known = json_get_integer(item, "known", 0);
    }
    size_t at;
    json_array_foreach(json_object_get(json, "figures"), at, item) {
        for (size_t i = 0; i < SPEED_METRIC_COUNT; i++)
            if (text_equal(json_get_text(item, "check"), speed_metrics[i].check) &&
                text_equal(json_get_text(item, "metric"), speed_metrics[i].metric))
                scorecard.figures[i] = json_number_value(json_object_get(item, "value"));
    }
    return scorecard;
}

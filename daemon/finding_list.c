#include "daemon/finding_list.h"

#include <stdlib.h>
#include <string.h>

#include "common/model/fuzz_result.h"
#include "common/util/json_fields.h"

static const Field shown_fields[] = {FIELD(Finding, id, TEXT),
                                     FIELD(Finding, outcome, TEXT),
                                     FIELD(Finding, message, TEXT),
                                     FIELD(Finding, driver, TEXT),
                                     FIELD(Finding, run, INTEGER),
                                     FIELD(Finding, result, INTEGER),
                                     FIELD(Finding, lines, INTEGER),
                                     FIELD(Finding, first_seen, TIME),
                                     FIELD(Finding, last_seen, TIME),
                                     FIELD(Finding, count, INTEGER),
                                     {0}};
static const Field hidden_fields[] = {FIELD(Finding, tried_under, TEXT),
                                      FIELD(Finding, seed, SEED),
                                      FIELD(Finding, case_hash, SEED),
                                      FIELD(Finding, is_fixed, FLAG),
                                      {0}};

bool run_fails_on_findings(const Run *run) {
    return run->details.findings_fail;
}

static Finding *find(const FindingList *list, const char *id) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].id, id))
            return &list->items[i];
    return NULL;
}

/* A full list loses its first fixed finding, or else the one that has not shown for longest. */
static Finding *add(FindingList *list) {
    if (list->count == FINDING_LIST_MAX) {
        Finding *dropped = list->items;
        for (Finding *other = list->items; other < list->items + list->count && !dropped->is_fixed; other++)
            if (other->is_fixed || other->last_seen < dropped->last_seen)
                dropped = other;
        memmove(dropped, dropped + 1, (--list->count - (size_t)(dropped - list->items)) * sizeof *dropped);
    }
    return APPEND(list->items, list->count);
}

static void take_fault(FindingList *list, const Run *run, const Result *result, Journal *journal) {
    DriverName driver = device_driver(&run->device);
    Finding *finding = find(list, result->variant);
    int64_t lines = json_get_integer(result->evidence, "lines", 0);
    if (!finding || finding->is_fixed)
        journal_tell_about(journal, (Topic){.device = run->device.id, .check = FUZZ_CHECK},
                           "%s has a driver bug, %s: %s", run->device.id, result->variant, result->message);
    if (!finding) {
        finding = add(list);
        text_copy_line(finding->id, sizeof finding->id, result->variant);
        finding->first_seen = run->finished;
    }
    /* The kernel that is kept is the shortest that fails under this driver. */
    if (!text_equal(finding->driver, driver.text) || finding->is_fixed || !finding->result ||
        lines < finding->lines) {
        text_copy_line(finding->outcome, sizeof finding->outcome, outcome_name(result->outcome));
        text_copy_line(finding->message, sizeof finding->message, result->message ? result->message : "");
        finding->seed = run->seed;
        finding->case_hash = fuzz_case_hash(result->evidence);
        finding->run = run->id;
        finding->result = result->id;
        finding->lines = lines;
    }
    memcpy(finding->driver, driver.text, sizeof finding->driver);
    memcpy(finding->tried_under, driver.text, sizeof finding->tried_under);
    finding->last_seen = run->finished;
    finding->count += json_get_integer(result->evidence, "count", 1);
    finding->is_fixed = false;
}

static bool is_its_kernel(const Finding *finding, const Run *run, const Result *result) {
    return finding->seed == run->seed && finding->case_hash == fuzz_case_hash(result->evidence);
}

static void take_pass(Finding *finding, const Run *run, Journal *journal) {
    DriverName driver = device_driver(&run->device);
    if (finding->is_fixed || text_equal(finding->driver, driver.text))
        return;
    finding->is_fixed = true;
    journal_tell_about(journal, (Topic){.device = run->device.id, .check = FUZZ_CHECK},
                       "the driver bug %s of %s is fixed by %s", finding->id, run->device.id, driver.text);
}

void finding_list_take_run(FindingList *list, const Run *run, Journal *journal) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        Finding *finding = text_equal(result->check, FUZZ_CHECK) ? find(list, result->variant) : NULL;
        if (result_is_of_finding(result) && outcome_is_fault(result->outcome) && result->variant)
            take_fault(list, run, result, journal);
        else if (finding && result->outcome == OUTCOME_PASS && is_its_kernel(finding, run, result))
            take_pass(finding, run, journal);
    }
}

const Finding *finding_list_next_untried(const FindingList *list, const Device *device) {
    for (size_t i = 0; i < list->count; i++)
        if (!text_equal(list->items[i].tried_under, device_driver(device).text))
            return &list->items[i];
    return NULL;
}

void finding_list_note_tried(FindingList *list, const char *id, const Device *device) {
    Finding *finding = find(list, id);
    if (finding)
        memcpy(finding->tried_under, device_driver(device).text, sizeof finding->tried_under);
}

void finding_list_clear(FindingList *list) {
    free(list->items);
    *list = (FindingList){0};
}

json_t *finding_list_to_json(const FindingList *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *json = fields_to_json(shown_fields, &list->items[i]);
        json_object_update_new(json, fields_to_json(hidden_fields, &list->items[i]));
        json_array_append_new(array, json);
    }
    return array;
}

FindingList finding_list_from_json(const json_t *json) {
    FindingList list = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        Finding *finding = add(&list);
        fields_from_json(shown_fields, json_array_get(json, i), finding);
        fields_from_json(hidden_fields, json_array_get(json, i), finding);
    }
    return list;
}

json_t *finding_list_describe(const FindingList *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *json = fields_to_json(shown_fields, &list->items[i]);
        json_object_update_new(json, json_pack("{ss ss}", "check", FUZZ_CHECK, "state",
                                               list->items[i].is_fixed ? "fixed" : "open"));
        json_array_append_new(array, json);
    }
    return array;
}

json_t *finding_list_runs(const FindingList *list) {
    json_t *ids = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].run)
            json_array_append_new(ids, json_integer(list->items[i].run));
    return ids;
}

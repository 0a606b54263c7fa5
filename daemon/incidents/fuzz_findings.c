#include "daemon/incidents/fuzz_findings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "common/util/json_fields.h"

static const Field shown_fields[] = {FIELD("id", FuzzFinding, id, TEXT),
                                     FIELD("outcome", FuzzFinding, outcome, TEXT),
                                     FIELD("message", FuzzFinding, message, TEXT),
                                     FIELD("driver", FuzzFinding, driver, TEXT),
                                     FIELD("run", FuzzFinding, run, INTEGER),
                                     FIELD("result", FuzzFinding, result, INTEGER),
                                     FIELD("lines", FuzzFinding, lines, INTEGER),
                                     FIELD("first_seen", FuzzFinding, first_seen, TIME),
                                     FIELD("last_seen", FuzzFinding, last_seen, TIME),
                                     FIELD("count", FuzzFinding, count, INTEGER),
                                     {0}};
static const Field hidden_fields[] = {FIELD("tried_under", FuzzFinding, tried_under, TEXT),
                                      FIELD("needs", FuzzFinding, needs, TEXT),
                                      FIELD("seed", FuzzFinding, seed, SEED),
                                      FIELD("case_hash", FuzzFinding, case_hash, SEED),
                                      FIELD("is_fixed", FuzzFinding, is_fixed, FLAG),
                                      {0}};

static FuzzFinding *find(const FuzzFindings *list, const char *id) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].id, id))
            return &list->items[i];
    return NULL;
}

/* A full list loses its first fixed finding, or else the one that has not shown for longest. */
static FuzzFinding *add(FuzzFindings *list) {
    if (list->count == MAX_FUZZ_FINDINGS) {
        FuzzFinding *dropped = list->items;
        for (FuzzFinding *other = list->items; other < list->items + list->count && !dropped->is_fixed;
             other++)
            if (other->is_fixed || other->last_seen < dropped->last_seen)
                dropped = other;
        memmove(dropped, dropped + 1, (--list->count - (size_t)(dropped - list->items)) * sizeof *dropped);
    }
    return APPEND(list->items, list->count);
}

static bool is_open_under(const FuzzFinding *finding, const char *driver) {
    return !finding->is_fixed && text_equal(finding->driver, driver);
}

/* Runs name one bug differently if they reduce it to different kernels. False if no finding explains the
 * result. */
static bool count_under_other_name(FuzzFindings *list, const Run *run, const Result *result) {
    for (FuzzFinding *other = list->items; other < list->items + list->count; other++)
        if (is_open_under(other, device_driver(&run->device).text) &&
            finding_explains(other->needs, json_get_text(result->evidence, "needs"))) {
            other->last_seen = run->finished;
            other->count += json_get_integer(result->evidence, "count", 1);
            return true;
        }
    return false;
}

static void take_needs(FuzzFinding *finding, const Result *result) {
    const char *needs = json_get_text(result->evidence, "needs");
    if (!needs || !json_get_flag(result->evidence, "reduced"))
        return;
    char *common = finding_common_needs(*finding->needs ? finding->needs : needs, needs);
    text_copy_line(finding->needs, sizeof finding->needs, common);
    free(common);
}

static void take_in_others(FuzzFindings *list, const char *id) {
    for (size_t i = list->count; i-- > 0;) {
        FuzzFinding *finding = find(list, id), *other = &list->items[i];
        if (other == finding || !is_open_under(other, finding->driver) ||
            !finding_explains(finding->needs, other->needs))
            continue;
        finding->count += other->count;
        finding->first_seen = MIN(finding->first_seen, other->first_seen);
        memmove(other, other + 1, (--list->count - i) * sizeof *other);
    }
}

static void take_fault(FuzzFindings *list, const Run *run, const Result *result, LogLines *log) {
    DriverName driver = device_driver(&run->device);
    FuzzFinding *finding = find(list, result->variant);
    if (!finding && count_under_other_name(list, run, result))
        return;
    int64_t lines = json_get_integer(result->evidence, "lines", 0);
    if (!finding || finding->is_fixed)
        log_lines_add(log, (LogFields){.device = run->device.id, .check = FUZZ_CHECK},
                      "%s has a driver bug, %s: %s", device_label(&run->device).text, result->variant,
                      result->message);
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
    take_needs(finding, result);
    char id[sizeof finding->id];
    take_in_others(list, memcpy(id, finding->id, sizeof id));
}

static bool is_its_kernel(const FuzzFinding *finding, const Run *run, const Result *result) {
    return finding->seed == run->seed && finding->case_hash == fuzz_case_hash(result->evidence);
}

static void take_pass(FuzzFinding *finding, const Run *run, LogLines *log) {
    DriverName driver = device_driver(&run->device);
    if (finding->is_fixed || text_equal(finding->driver, driver.text))
        return;
    finding->is_fixed = true;
    log_lines_add(log, (LogFields){.device = run->device.id, .check = FUZZ_CHECK},
                  "the driver bug %s of %s is fixed by %s", finding->id, device_label(&run->device).text,
                  driver.text);
}

void fuzz_findings_take_run(FuzzFindings *list, const Run *run, LogLines *log) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        FuzzFinding *finding = text_equal(result->check, FUZZ_CHECK) ? find(list, result->variant) : NULL;
        if (result_is_of_finding(result) && outcome_is_fault(result->outcome) && result->variant)
            take_fault(list, run, result, log);
        else if (finding && result->outcome == OUTCOME_PASS && is_its_kernel(finding, run, result))
            take_pass(finding, run, log);
    }
}

const FuzzFinding *fuzz_findings_next_untried(const FuzzFindings *list, const Device *device) {
    for (size_t i = 0; i < list->count; i++)
        if (!text_equal(list->items[i].tried_under, device_driver(device).text))
            return &list->items[i];
    return NULL;
}

void fuzz_findings_note_tried(FuzzFindings *list, const char *id, const Device *device) {
    FuzzFinding *finding = find(list, id);
    if (finding)
        memcpy(finding->tried_under, device_driver(device).text, sizeof finding->tried_under);
}

void fuzz_findings_clear(FuzzFindings *list) {
    free(list->items);
    *list = (FuzzFindings){0};
}

json_t *fuzz_findings_to_json(const FuzzFindings *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *json = fields_to_json(shown_fields, &list->items[i]);
        json_object_update_new(json, fields_to_json(hidden_fields, &list->items[i]));
        json_array_append_new(array, json);
    }
    return array;
}

FuzzFindings fuzz_findings_from_json(const json_t *json) {
    FuzzFindings list = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        FuzzFinding *finding = add(&list);
        fields_from_json(shown_fields, json_array_get(json, i), finding);
        fields_from_json(hidden_fields, json_array_get(json, i), finding);
    }
    return list;
}

json_t *fuzz_findings_describe(const FuzzFindings *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *json = fields_to_json(shown_fields, &list->items[i]);
        json_object_update_new(json, json_pack("{ss ss}", "check", FUZZ_CHECK, "state",
                                               list->items[i].is_fixed ? "fixed" : "open"));
        json_array_append_new(array, json);
    }
    return array;
}

json_t *fuzz_findings_runs(const FuzzFindings *list) {
    json_t *ids = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].run)
            json_array_append_new(ids, json_integer(list->items[i].run));
    return ids;
}

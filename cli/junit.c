#include "cli/junit.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/model/fuzz_result.h"
#include "common/util/clock.h"

typedef enum { CASE_PASSED, CASE_FAILURE, CASE_ERROR, CASE_SKIPPED, CASE_KIND_COUNT } CaseKind;

static const char *const elements[CASE_KIND_COUNT] = {"system-out", "failure", "error", "skipped"};

typedef struct {
    size_t of[CASE_KIND_COUNT];
    int64_t wall_ns;
} JunitTotals;

/* JUnit has no expected failure. As a skip, a known defect stays in sight and breaks no build. */
static CaseKind kind_of(const Result *result) {
    if (result_is_new_fault(result))
        return result->outcome == OUTCOME_FAIL ? CASE_FAILURE : CASE_ERROR;
    return result->outcome == OUTCOME_PASS ? CASE_PASSED : CASE_SKIPPED;
}

/* Of what text_clean lets through, XML forbids only U+FFFE and U+FFFF. */
static void add_escaped(Text *out, const char *string, bool in_attribute) {
    char *clean = text_clean(string, strlen(string));
    for (char *at = clean; *at; at++) {
        if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0)
            at[2] = '\xbd';
        if (strchr(in_attribute ? "<>&\"\n\t" : "<>&", *at))
            text_printf(out, "&#%d;", *at);
        else
            text_append(out, at, 1);
    }
    free(clean);
}

static void add_attribute(Text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    add_escaped(out, value, true);
    text_add(out, "\"");
}

static void add_time(Text *out, int64_t ns) {
    int64_t ms = ns == UNMEASURED ? 0 : ns / NS_PER_MS;
    text_printf(out, " time=\"%" PRId64 ".%03" PRId64 "\"", ms / 1000, ms % 1000);
}

static void add_totals(Text *out, const JunitTotals *totals) {
    const size_t *of = totals->of;
    text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
                of[CASE_PASSED] + of[CASE_FAILURE] + of[CASE_ERROR] + of[CASE_SKIPPED], of[CASE_FAILURE],
                of[CASE_ERROR], of[CASE_SKIPPED]);
    add_time(out, totals->wall_ns);
}

/* Devices run side by side, so the longest sets the time. */
static void count_run(JunitTotals *totals, const Run *run) {
    for (size_t i = 0; i < run->result_count; i++)
        totals->of[kind_of(&run->results[i])]++;
    if (run->wall_ns > totals->wall_ns)
        totals->wall_ns = run->wall_ns;
}

static void add_fact(Text *facts, const char *name, const char *value) {
    if (value && *value)
        text_printf(facts, "%s: %s\n", name, value);
}

/* A line for each entry of a list in the evidence, with those of the keys that it has. */
static void add_entries(Text *facts, const json_t *evidence, const char *list, const char *const *keys) {
    const json_t *entries = json_object_get(evidence, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *separator = ":";
        text_add(facts, list);
        for (const char *const *key = keys; *key; key++) {
            const char *value = json_get_text(json_array_get(entries, i), *key);
            if (!value)
                continue;
            text_printf(facts, "%s %s %s", separator, *key, value);
            separator = ";";
        }
        text_add(facts, "\n");
    }
}

static char *describe(const Run *run, const Result *result, const json_t *evidence, const char *summary) {
    Text facts = {0};
    text_printf(&facts, "%s\n", summary);
    add_entries(&facts, evidence, "skipped", (const char *[]){"variant", "reason", NULL});
    if (!outcome_is_fault(result->outcome))
        return text_take(&facts);
    add_fact(&facts, "variant", result->variant);
    add_fact(&facts, "phase", result->phase);
    add_fact(&facts, "signature", result->signature);
    add_fact(&facts, "launch", json_get_text(evidence, "launch"));
    add_entries(&facts, evidence, "mismatches", (const char *[]){"where", "expected", "actual", NULL});
    if (json_array_size(json_object_get(evidence, "faults")) > 1)
        add_entries(&facts, evidence, "faults",
                    (const char *[]){"variant", "outcome", "known", "message", NULL});
    if (json_is_true(json_object_get(evidence, "reduced"))) {
        const json_t *test = json_object_get(evidence, "case");
        add_fact(&facts, "options", json_get_text(test, "options"));
        text_printf(&facts, "kernel:\n%s\n", json_get_text_or_empty(test, "source"));
    }
    add_fact(&facts, "build log", json_get_text(evidence, "build_log"));
    add_fact(&facts, "stderr", json_get_text(evidence, "stderr"));
    add_fact(&facts, "device", device_label(&run->device).text);
    text_printf(&facts,
                "to repeat it: gpuvet run --devices %s --profile %s --check %s --seed 0x%016" PRIx64 "\n",
                run->device.id, profile_name(run->profile), result->check, run->seed);
    return text_take(&facts);
}

static char *summarise(const Result *result) {
    const char *message = result->message ? result->message : "";
    if (outcome_is_fault(result->outcome) && result->known_id)
        return xasprintf("known defect %s (%s): %s: %s", result->known_id,
                         result->known_note ? result->known_note : "", outcome_name(result->outcome),
                         message);
    return xasprintf("%s%s", result->outcome == OUTCOME_BUSY ? "the device was busy: " : "", message);
}

/* CI tracks a test by its name, so the variant is added only where one check has several results. */
static char *name_of(const Result *result) {
    return result->variant && text_equal(result->check, FUZZ_CHECK)
               ? xasprintf("%s[%s]", result->check, result->variant)
               : xstrdup(result->check);
}

static void add_case(Text *out, const Run *run, const Result *result) {
    CaseKind kind = kind_of(result);
    json_t *evidence = result_evidence_to_json(result);
    char *name = name_of(result), *summary = summarise(result),
         *facts = describe(run, result, evidence, summary);
    json_decref(evidence);
    text_add(out, "    <testcase");
    add_attribute(out, "classname", run->device.id);
    add_attribute(out, "name", name);
    add_time(out, result->wall_ns);
    text_printf(out, ">\n      <%s", elements[kind]);
    if (kind != CASE_PASSED)
        add_attribute(out, "message", summary);
    if (kind == CASE_FAILURE || kind == CASE_ERROR)
        add_attribute(out, "type", outcome_name(result->outcome));
    text_add(out, ">");
    add_escaped(out, facts, false);
    text_printf(out, "</%s>\n    </testcase>\n", elements[kind]);
    free(name);
    free(summary);
    free(facts);
}

static void add_property(Text *out, const char *name, const char *value) {
    if (!value || !*value)
        return;
    text_add(out, "      <property");
    add_attribute(out, "name", name);
    add_attribute(out, "value", value);
    text_add(out, "/>\n");
}

static void add_card_properties(Text *out, const CardIdentity *card) {
    char index[24];
    snprintf(index, sizeof index, "%" PRId64, card->index);
    add_property(out, "index", card->has_index ? index : NULL);
    add_property(out, "serial", card->serial);
    add_property(out, "slot", card->slot);
    add_property(out, "board", card->board);
    add_property(out, "vbios", card->vbios);
}

static void add_suite(Text *out, const Run *run) {
    char host[HOST_NAME_MAX + 1] = "", seed[24];
    gethostname(host, sizeof host);
    snprintf(seed, sizeof seed, "0x%016" PRIx64, run->seed);
    char *name = xasprintf("%s (%s)", run->device.name, run->device.id);
    JunitTotals totals = {0};
    count_run(&totals, run);
    text_add(out, "  <testsuite");
    add_attribute(out, "name", name);
    add_totals(out, &totals);
    /* Ant's schema allows no time zone. */
    text_printf(out, " timestamp=\"%.19s\"", clock_format(run->started).text);
    add_attribute(out, "hostname", host);
    text_add(out, ">\n    <properties>\n");
    add_property(out, "device", run->device.name);
    add_property(out, "driver", device_driver(&run->device).text);
    add_property(out, "pci", run->device.pci);
    add_card_properties(out, &run->device.card);
    add_property(out, "profile", profile_name(run->profile));
    add_property(out, "seed", seed);
    add_property(out, "version", run->version);
    add_property(out, "interrupted", run->details.interrupted);
    text_add(out, "    </properties>\n");
    for (size_t i = 0; i < run->result_count; i++)
        add_case(out, run, &run->results[i]);
    text_add(out, "  </testsuite>\n");
    free(name);
}

static void add_untested_case(Text *out, const char *class_name, const char *name, const char *message) {
    text_add(out, "    <testcase");
    add_attribute(out, "classname", class_name);
    add_attribute(out, "name", name);
    text_add(out, " time=\"0.000\">\n      <error");
    add_attribute(out, "message", message);
    text_add(out, " type=\"untested\"/>\n    </testcase>\n");
}

/* A report with no failure in it would show as green. */
static void add_untested_suite(Text *out, const Untested *cards, size_t count, bool any_tested) {
    text_add(out, "  <testsuite name=\"gpuvet\"");
    add_totals(out, &(JunitTotals){.of[CASE_ERROR] = count ? count : 1});
    text_add(out, ">\n");
    for (size_t i = 0; i < count; i++) {
        char *description = untested_describe(&cards[i]);
        char *message = xasprintf("%s%s", any_tested ? "" : "nothing was tested: ", description);
        free(description);
        add_untested_case(out, cards[i].device->id, "tested", message);
        free(message);
    }
    if (!count)
        add_untested_case(
            out, "gpuvet", "anything_tested",
            "nothing was tested: no device was found, or no run finished; standard error says why");
    text_add(out, "  </testsuite>\n");
}

void junit_add(Text *out, const MultiRun *multi) {
    JunitTotals totals = {0};
    bool any_tested = false;
    for (size_t i = 0; i < multi->run_count; i++) {
        count_run(&totals, multi->runs[i]);
        any_tested |= run_tested_anything(multi->runs[i]);
    }
    size_t untested_count;
    Untested *untested = multi_run_list_untested(multi, &untested_count);
    totals.of[CASE_ERROR] += untested_count ? untested_count : !multi->run_count;
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpuvet\"");
    add_totals(out, &totals);
    text_add(out, ">\n");
    for (size_t i = 0; i < multi->run_count; i++)
        add_suite(out, multi->runs[i]);
    if (untested_count || !multi->run_count)
        add_untested_suite(out, untested, untested_count, any_tested);
    free(untested);
    text_add(out, "</testsuites>\n");
}

#include "cli/junit.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/junit_xml.h"
#include "cli/repeat_flags.h"
#include "cli/run_problems.h"
#include "common/model/fuzz_result.h"
#include "common/util/clock.h"

/* JUnit has no expected failure. As a skip, a known defect stays in sight and breaks no build. */
static CaseKind kind_of(const Result *result) {
    if (result_is_new_fault(result))
        return result->outcome == OUTCOME_FAIL ? CASE_FAILURE : CASE_ERROR;
    return result->outcome == OUTCOME_PASS ? CASE_PASSED : CASE_SKIPPED;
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

static void add_left_out(Text *facts, const json_t *evidence) {
    const char *why;
    json_t *names;
    json_object_foreach(json_object_get(evidence, "left_out"), why, names) {
        text_printf(facts, "left out (%s)", why);
        for (size_t i = 0; i < json_array_size(names); i++)
            text_printf(facts, "%s%s", i ? ", " : ": ", json_string_value(json_array_get(names, i)));
        text_add(facts, "\n");
    }
}

static char *describe(const MultiRun *multi, const Run *run, const Result *result, const json_t *evidence,
                      const char *summary) {
    Text facts = {0};
    text_printf(&facts, "%s\n", summary);
    add_entries(&facts, evidence, "skipped", (const char *[]){"variant", "reason", NULL});
    add_left_out(&facts, evidence);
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
    char *flags = repeat_flags(multi, result, false);
    text_printf(&facts,
                "to repeat it: gpuvet run --devices %s --profile %s --check %s --seed 0x%016" PRIx64 "%s\n",
                run->device.id, profile_name(run->profile), result->check, run->seed, flags);
    free(flags);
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

static void add_case(JunitGroup *suite, const MultiRun *multi, const Run *run, const Result *result) {
    json_t *evidence = result_evidence_to_json(result);
    char *name = name_of(result), *summary = summarise(result),
         *facts = describe(multi, run, result, evidence, summary);
    junit_xml_add_case(suite, (JunitCase){run->device.id, name, kind_of(result),
                                          outcome_name(result->outcome), summary, facts, result->wall_ns});
    json_decref(evidence);
    free(name);
    free(summary);
    free(facts);
}

static void add_card_properties(Text *out, const CardIdentity *card) {
    char index[24];
    snprintf(index, sizeof index, "%" PRId64, card->index);
    junit_xml_add_property(out, "index", card->has_index ? index : NULL);
    junit_xml_add_property(out, "serial", card->serial);
    junit_xml_add_property(out, "slot", card->slot);
    junit_xml_add_property(out, "board", card->board);
    junit_xml_add_property(out, "vbios", card->vbios);
}

static void add_environment(Text *out, const RunDetails *details) {
    json_t *json = run_details_to_json(details), *value;
    const char *name;
    json_object_foreach(json_object_get(json, "environment"), name, value) {
        junit_xml_add_property(out, name, json_string_value(value));
    }
    json_decref(json);
}

static void add_properties(Text *out, const Run *run) {
    char seed[24];
    snprintf(seed, sizeof seed, "0x%016" PRIx64, run->seed);
    text_add(out, "    <properties>\n");
    junit_xml_add_property(out, "device", run->device.name);
    junit_xml_add_property(out, "driver", device_driver(&run->device).text);
    junit_xml_add_property(out, "pci", run->device.pci);
    add_card_properties(out, &run->device.card);
    junit_xml_add_property(out, "profile", profile_name(run->profile));
    junit_xml_add_property(out, "seed", seed);
    junit_xml_add_property(out, "version", run->version);
    junit_xml_add_property(out, "interrupted", run->details.interrupted);
    junit_xml_add_property(out, "label", run->details.label);
    junit_xml_add_property(out, "build_options", run->details.build_options);
    add_environment(out, &run->details);
    text_add(out, "    </properties>\n");
}

static void add_suite(JunitGroup *all, const MultiRun *multi, const Run *run) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    char *name = xasprintf("%s (%s)", run->device.name, run->device.id);
    Text attributes = {0};
    /* Ant's schema allows no time zone. */
    text_printf(&attributes, " timestamp=\"%.19s\"", clock_format(run->started).text);
    junit_xml_add_attribute(&attributes, "hostname", host);
    JunitGroup suite = {.wall_ns = run->wall_ns};
    add_properties(&suite.xml, run);
    for (size_t i = 0; i < run->result_count; i++)
        add_case(&suite, multi, run, &run->results[i]);
    junit_xml_add_suite(all, name, attributes.bytes, &suite);
    free(attributes.bytes);
    free(name);
}

/* A report with no failure in it would show as green. */
static void add_untested(JunitGroup *suite, const MultiRun *multi) {
    bool any_tested = false;
    for (size_t i = 0; i < multi->run_count; i++)
        any_tested |= run_tested_anything(multi->runs[i]);
    size_t count;
    Untested *cards = multi_run_list_untested(multi, &count);
    for (size_t i = 0; i < count; i++) {
        char *description = untested_describe(&cards[i]);
        char *message = xasprintf("%s%s", any_tested ? "" : "nothing was tested: ", description);
        junit_xml_add_case(
            suite, (JunitCase){cards[i].device->id, "tested", CASE_ERROR, "untested", message, NULL, 0});
        free(description);
        free(message);
    }
    if (!count && !multi->run_count)
        junit_xml_add_case(
            suite, (JunitCase){
                       "gpuvet", "anything_tested", CASE_ERROR, "untested",
                       "nothing was tested: no device was found, or no run finished; standard error says why",
                       NULL, 0});
    free(cards);
}

static void add_problem(JunitGroup *suite, const json_t *problem) {
    const char *kind = json_get_text(problem, "kind");
    char *name = xasprintf("%s[%s]", kind, json_get_text(problem, "subject"));
    junit_xml_add_case(suite,
                       (JunitCase){"gpuvet", name,
                                   text_equal(kind, PROBLEM_UNEXPECTED_PASS) ? CASE_FAILURE : CASE_ERROR,
                                   kind, json_get_text(problem, "message"), NULL, 0});
    free(name);
}

char *junit_write(const MultiRun *multi) {
    JunitGroup all = {0}, own = {0};
    for (size_t i = 0; i < multi->run_count; i++)
        add_suite(&all, multi, multi->runs[i]);
    add_untested(&own, multi);
    for (size_t i = 0; i < json_array_size(multi->problems); i++)
        add_problem(&own, json_array_get(multi->problems, i));
    if (own.xml.length)
        junit_xml_add_suite(&all, "gpuvet", "", &own);
    return junit_xml_finish(&all);
}

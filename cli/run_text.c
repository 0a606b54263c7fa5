#include "cli/run_text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/repeat_flags.h"
#include "common/format/device_text.h"
#include "common/format/table.h"
#include "common/model/fuzz_result.h"
#include "common/model/unit_coverage.h"
#include "common/util/duration.h"

enum { MISMATCHES_SHOWN = 3, FAULTS_NAMED = 8 };

static const struct {
    const char *label, *counted_as;
    Style style;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_PASS] = {"pass", "passed", STYLE_GOOD},
    [OUTCOME_FAIL] = {"FAIL", "failed", STYLE_BAD},
    [OUTCOME_CRASH] = {"CRASH", "crashed", STYLE_BAD},
    [OUTCOME_TIMEOUT] = {"TIMEOUT", "timed out", STYLE_BAD},
    [OUTCOME_ERROR] = {"ERROR", "refused by the driver", STYLE_BAD},
    [OUTCOME_SKIP] = {"skip", "skipped", STYLE_WARNING},
    [OUTCOME_BUSY] = {"busy", "found the device busy", STYLE_WARNING},
};

static bool is_known_defect(const Result *result) {
    return outcome_is_fault(result->outcome) && result->known_id;
}

static void add_count_cell(Table *table, int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    Text grouped = {0};
    for (int i = 0; i < length; i++)
        text_printf(&grouped, "%s%c", i && (length - i) % 3 == 0 ? "," : "", digits[i]);
    table_cell(table, STYLE_PLAIN, "%s", count ? grouped.bytes : "-");
    free(grouped.bytes);
}

static void add_time_cell(Table *table, int64_t ns) {
    table_cell(table, STYLE_PLAIN, "%s", ns == UNMEASURED ? "-" : duration_format_rounded(ns).text);
}

static void add_fact(Text *facts, const char *name, const char *value) {
    if (value && *value)
        text_printf(facts, "%s%s %s", facts->length ? "; " : "", name, value);
}

static void add_evidence(Table *table, const Result *result) {
    const json_t *mismatches = json_object_get(result->evidence, "mismatches");
    /* The message already describes the first one. */
    for (size_t i = 1; i < json_array_size(mismatches) && i < MISMATCHES_SHOWN; i++) {
        const json_t *mismatch = json_array_get(mismatches, i);
        const char *where = json_get_text(mismatch, "where"), *expected = json_get_text(mismatch, "expected"),
                   *actual = json_get_text(mismatch, "actual");
        if (where && expected && actual)
            table_note(table, STYLE_DIM, "%s: expected %s, got %s", where, expected, actual);
    }
    Text facts = {0};
    add_fact(&facts, "variant", result->variant);
    add_fact(&facts, "phase", result->phase);
    add_fact(&facts, "signature", result->signature);
    add_fact(&facts, "launch", json_get_text(result->evidence, "launch"));
    if (facts.length)
        table_note(table, STYLE_DIM, "%s", facts.bytes);
    free(facts.bytes);
}

static bool has_unit_gaps(const Result *result) {
    UnitCoverage coverage = unit_coverage_of(result);
    Text gaps = {0};
    unit_coverage_describe_gaps(&coverage, &gaps);
    free(gaps.bytes);
    return gaps.length > 0;
}

static void add_sensors(Table *table, const Result *result) {
    double power = result_get_metric(result, "mean_power"),
           share = result_get_metric(result, "share_of_power_limit"),
           temperature = result_get_metric(result, "peak_temperature"),
           clock = result_get_metric(result, "mean_core_clock");
    Text words = {0};
    if (power > 0)
        text_printf(&words, "; %.0f W", power);
    if (share > 0)
        text_printf(&words, ", %.0f%% of the limit", share);
    if (temperature > 0)
        text_printf(&words, "; up to %.0f degrees Celsius", temperature);
    if (clock > 0)
        text_printf(&words, "; %.0f MHz", clock);
    if (words.length)
        table_note(table, STYLE_DIM, "under load: %s", words.bytes + strlen("; "));
    free(words.bytes);
}

static void add_result(Table *table, const Result *result) {
    if (is_known_defect(result))
        table_cell(table, STYLE_WARNING, "known");
    else
        table_cell(table, outcomes[result->outcome].style, "%s", outcomes[result->outcome].label);
    table_cell(table, result_is_new_fault(result) ? STYLE_BOLD : STYLE_PLAIN, "%s", result->check);
    add_count_cell(table, result->values_checked);
    add_time_cell(table, result->build_ns);
    add_time_cell(table, result->kernel_ns);
    add_time_cell(table, result->wall_ns);

    const char *message = result->message ? result->message : "";
    if (is_known_defect(result)) {
        table_note(table, STYLE_PLAIN, "%s: %s", outcome_name(result->outcome), message);
        table_note(table, STYLE_DIM, "known defect %s: %s", result->known_id,
                   result->known_note ? result->known_note : "");
    } else if (outcome_is_fault(result->outcome)) {
        table_note(table, STYLE_PLAIN, "%s", message);
        add_evidence(table, result);
    } else if (result->outcome != OUTCOME_PASS || text_equal(result->check, FUZZ_CHECK)) {
        table_note(table, STYLE_DIM, "%s", message);
    } else if (has_unit_gaps(result)) {
        table_note(table, STYLE_WARNING, "%s", message);
    }
    add_sensors(table, result);
    for (size_t i = 0; i < result->fixed_defects.count; i++)
        table_note(table, STYLE_GOOD, "known defect %s is fixed: what it covers has passed",
                   result->fixed_defects.items[i]);
}

/* A reduced kernel says more than any message. */
static void add_kernel(Text *out, Display display, const Result *result) {
    const json_t *test = json_object_get(result->evidence, "case");
    const char *source = json_get_text(test, "source"), *options = json_get_text_or_empty(test, "options");
    if (!source || !json_is_true(json_object_get(result->evidence, "reduced")))
        return;
    char *heading = xasprintf("%s%s%s:", result->variant ? result->variant : result->check,
                              *options ? ", built with " : "", options);
    display_paragraph(out, display, STYLE_BOLD, 0, heading);
    free(heading);
    text_printf(out, "%s\n", source);
}

static void add_run(Text *out, Display display, const Run *run) {
    static const TableColumn columns[] = {{"RESULT", ALIGN_LEFT},  {"CHECK", ALIGN_LEFT},
                                          {"VALUES", ALIGN_RIGHT}, {"BUILD", ALIGN_RIGHT},
                                          {"KERNEL", ALIGN_RIGHT}, {"WALL", ALIGN_RIGHT}};
    char *title = device_text_title(&run->device), *card = device_text_card(&run->device);
    display_paragraph(out, display, STYLE_BOLD, 0, title);
    char *identity = xasprintf("%s, %s", run->device.id, device_driver(&run->device).text);
    display_paragraph(out, display, STYLE_DIM, 0, identity);
    display_paragraph(out, display, STYLE_DIM, 0, card);
    free(title);
    free(identity);
    free(card);
    Table *table = table_open(columns, COUNT_OF(columns));
    for (size_t i = 0; i < run->result_count; i++)
        add_result(table, &run->results[i]);
    table_render(table, display, out);
    table_close(table);
    text_add(out, "\n");
    for (size_t i = 0; i < run->result_count; i++)
        add_kernel(out, display, &run->results[i]);
}

/* "9 passed, 1 failed, 2 known defects". Unlike the run's counts, each result is counted once. */
static void add_tally(Text *out, const Run *run) {
    size_t counts[OUTCOME_COUNT] = {0};
    for (size_t i = 0; i < run->result_count; i++)
        counts[run->results[i].outcome] += !is_known_defect(&run->results[i]);
    text_printf(out, "%zu passed", counts[OUTCOME_PASS]);
    for (Outcome outcome = OUTCOME_PASS + 1; outcome < OUTCOME_COUNT; outcome++)
        if (counts[outcome])
            text_printf(out, ", %zu %s", counts[outcome], outcomes[outcome].counted_as);
    if (run->counts.known)
        text_printf(out, ", %" PRId64 " known defect%s", run->counts.known,
                    run->counts.known == 1 ? "" : "s");
}

/* In a long report the faults have scrolled away by now. */
static void add_fault_names(Text *out, const Run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->result_count; i++)
        if (result_is_new_fault(&run->results[i]) && ++count <= FAULTS_NAMED)
            text_printf(out, "%s%s", count == 1 ? "\nFaults: " : ", ",
                        run->profile == PROFILE_FUZZ && run->results[i].variant ? run->results[i].variant
                                                                                : run->results[i].check);
    if (count > FAULTS_NAMED)
        text_printf(out, " and %zu more", count - FAULTS_NAMED);
}

static void add_unit_coverage(Text *out, const Run *run) {
    UnitCoverage all = {0};
    for (size_t i = 0; i < run->result_count; i++) {
        UnitCoverage own = unit_coverage_of(&run->results[i]);
        unit_coverage_add_variant(&all, &own);
    }
    if (all.is_numbered)
        text_printf(out,
                    "\nVerified %.2g operations; every check of units reached %zu of the %" PRIu64
                    " compute units.",
                    all.operations, unit_coverage_count_reached(&all), all.unit_count);
}

static void add_left_out(Text *out, const Run *run) {
    static const char *const reasons[][2] = {{LEFT_OUT_PROFILE, "that only deep or another seed takes"},
                                             {LEFT_OUT_EXCLUDED, "by --variant or --exclude"},
                                             {LEFT_OUT_UNREACHED, "after a fault or an interruption"}};
    size_t listed = 0;
    for (size_t reason = 0; reason < COUNT_OF(reasons); reason++) {
        size_t count = 0;
        for (size_t i = 0; i < run->result_count; i++)
            count += json_array_size(
                json_object_get(json_object_get(run->results[i].evidence, "left_out"), reasons[reason][0]));
        if (count)
            text_printf(out, "%s%zu %s", listed++ ? "; " : "\nVariants left out: ", count,
                        reasons[reason][1]);
    }
    text_add(out, listed ? ". --json names them." : "");
}

static void add_verdict(Text *out, Display display, const Run *run) {
    if (!outcome_is_fault(run->outcome) && untested_from_run(run, &(Untested){0}))
        display_add(out, display, STYLE_WARNING, "untested");
    else if (run->outcome == OUTCOME_PASS || outcome_is_fault(run->outcome))
        display_add(out, display, outcomes[run->outcome].style, outcomes[run->outcome].label);
    else
        display_add(out, display, STYLE_WARNING, "known");
    text_add(out, ": ");
    char *title = device_text_title(&run->device);
    display_add(out, display, STYLE_BOLD, title);
    text_add(out, "\n");
    free(title);
    Text details = {0};
    add_tally(&details, run);
    text_printf(&details, " in %s", duration_format_rounded(run->wall_ns).text);
    add_fault_names(&details, run);
    add_unit_coverage(&details, run);
    add_left_out(&details, run);
    if (*run->details.label)
        text_printf(&details, "\nLabel: %s", run->details.label);
    if (*run->details.interrupted)
        text_printf(&details, "\nGave way: %s", run->details.interrupted);
    if (run->details.contended)
        text_add(&details, "\nAnother process was using the GPU, so the timings are not its best.");
    display_paragraph(out, display, STYLE_PLAIN, 2, details.bytes);
    free(details.bytes);
}

static void add_unlisted(Text *out, Display display, const UnlistedGpu *card) {
    display_add(out, display, STYLE_WARNING, "untested");
    text_add(out, ": ");
    char *title = device_text_title(&card->device);
    display_add(out, display, STYLE_BOLD, title);
    free(title);
    text_add(out, "\n");
    char *cause = xasprintf("OpenCL does not list it: %s", card->cause);
    display_paragraph(out, display, STYLE_PLAIN, 2, cause);
    free(cause);
}

/* As it was typed, since it may not be on the PATH, unless a shell would need it quoted. */
static const char *program_name(void) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-./_";
    const char *name = program_invocation_name;
    return name[strspn(name, plain)] ? PACKAGE_NAME : name;
}

/* Never wrapped, so that it can be pasted. */
static void add_repeat_command(Text *out, const MultiRun *multi, const Run *run, const Result *fault,
                               int64_t timeout_ns) {
    text_printf(out, "  %s run --devices %s --check %s --seed 0x%016" PRIx64, program_name(), run->device.id,
                fault->check, run->seed);
    if (run->profile != PROFILE_QUICK)
        text_printf(out, " --profile %s", profile_name(run->profile));
    if (timeout_ns)
        text_printf(out, " --timeout %s", duration_format(timeout_ns).text);
    char *flags = repeat_flags(multi, fault, false);
    text_printf(out, "%s\n", flags);
    free(flags);
}

void run_text_add(Text *out, Display display, const MultiRun *multi, int64_t timeout_ns) {
    for (size_t i = 0; i < multi->run_count; i++)
        add_run(out, display, multi->runs[i]);
    for (size_t i = 0; i < multi->unlisted_count; i++)
        add_unlisted(out, display, &multi->unlisted[i]);
    if (!multi->run_count)
        return;
    Text commands = {0};
    for (size_t i = 0; i < multi->run_count; i++) {
        const Result *fault = run_worst_fault(multi->runs[i]);
        add_verdict(out, display, multi->runs[i]);
        if (fault)
            add_repeat_command(&commands, multi, multi->runs[i], fault, timeout_ns);
    }
    text_printf(out, "Profile %s, seed 0x%016" PRIx64 ".", profile_name(multi->runs[0]->profile),
                multi->runs[0]->seed);
    if (commands.length)
        text_printf(out, " To repeat a fault:\n%s", commands.bytes);
    else
        text_add(out, "\n");
    free(commands.bytes);
}

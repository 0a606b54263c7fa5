#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report/anonymous.h"
#include "report/markdown_parts.h"
#include "report/markdown_text.h"
#include "report/report.h"
#include "report/template.h"

#define TEMPLATE "report.md.in"
/* A longer source is left to the reproducer. */
enum { MAX_SOURCE_SHOWN = 8192, MAX_VARIANTS_SHOWN = 12 };

static const json_t *member(const json_t *object, const char *outer, const char *inner) {
    return json_object_get(json_object_get(object, outer), inner);
}

static const char *text_of(const json_t *object, const char *outer, const char *inner) {
    return json_string_value(member(object, outer, inner));
}

static void add_title(Text *out, const json_t *subject) {
    static const char *const titles[][2] = {{"fail", "Wrong results"},
                                            {"crash", "A crash"},
                                            {"timeout", "A hang"},
                                            {"error", "Valid work refused"}};
    const char *title = "A result";
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        title = text_equal(json_get_text(subject, "outcome"), titles[i][0]) ? titles[i][1] : title;
    text_printf(out, "# %s", title);
    markdown_add_between(out, " in ", json_get_text(subject, "check"), "");
    markdown_add_between(out, " on ", json_get_text(member(subject, "run", "device"), "name"), "");
    markdown_add_between(out, " (", json_get_text(member(subject, "run", "device"), "driver"), ")");
}

static void add_verdict(Text *out, const json_t *subject) {
    markdown_add_between(out, "> ", json_get_text(subject, "message"), "\n");
}

static void add_device(Text *out, const json_t *subject) {
    const json_t *run = json_object_get(subject, "run"), *limits = json_object_get(run, "limits");
    markdown_add_device(out, json_object_get(run, "device"));
    int64_t units = json_get_integer(limits, "compute_units", 0);
    if (units)
        text_printf(out, "| Size | %" PRId64 " compute unit%s, %" PRId64 " MiB |\n", units,
                    units == 1 ? "" : "s", json_get_integer(limits, "global_memory", 0) >> 20);
    markdown_add_row(out, "Host", json_get_text(subject, "host"));
    markdown_add_row(out, "Linux kernel", json_get_text(run, "kernel"));
    markdown_add_row(out, "gpuvet", json_get_text(run, "version"));
    markdown_add_row(out, "Label", json_get_text(run, "label"));
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(run, "environment"), name, value) {
        char *setting = xasprintf("%s=%s", name, json_is_string(value) ? json_string_value(value) : "");
        markdown_add_row(out, "Environment", setting);
        free(setting);
    }
}

static void add_description(Text *out, const json_t *subject) {
    const char *description = json_get_text(subject, "description");
    markdown_add_text(out, description ? description : "This version of gpuvet has no description of it.");
}

static void add_value(Text *out, const json_t *mismatch, const char *worded, const char *plain) {
    const char *value =
        json_get_text(mismatch, worded) ? json_get_text(mismatch, worded) : json_get_text(mismatch, plain);
    text_add(out, " | ");
    markdown_add_text(out, value && *value ? value : "nothing");
}

static void add_strikes(Text *out, const json_t *subject) {
    static const char *const columns[] = {"operation", "operands", "wrong_bits"};
    const json_t *list = member(subject, "evidence", "strikes");
    if (json_array_size(list))
        text_add(out, "\n| compute unit | operation | operands | wrong bits |\n|---|---|---|---|\n");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *strike = json_array_get(list, i);
        int64_t unit = json_get_integer(strike, "unit", -1);
        if (unit < 0)
            text_add(out, "| -");
        else
            text_printf(out, "| %" PRId64, unit);
        for (size_t column = 0; column < COUNT_OF(columns); column++) {
            const char *cell = json_get_text(strike, columns[column]);
            text_add(out, " | ");
            markdown_add_text(out, cell ? cell : "-");
        }
        text_add(out, " |\n");
    }
}

static void add_mismatches(Text *out, const json_t *subject) {
    const json_t *list = member(subject, "evidence", "mismatches");
    int64_t count = json_integer_value(member(subject, "evidence", "mismatch_count"));
    if (!json_array_size(list))
        return;
    text_add(out, "\n| where | expected | actual |\n|---|---|---|\n");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *mismatch = json_array_get(list, i);
        text_add(out, "| ");
        markdown_add_text(out, json_get_text(mismatch, "where"));
        add_value(out, mismatch, "expected_text", "expected");
        add_value(out, mismatch, "actual_text", "actual");
        text_add(out, " |\n");
    }
    if (count > (int64_t)json_array_size(list))
        text_printf(out, "\nThese are %zu of %" PRId64 " wrong values.\n", json_array_size(list), count);
}

static void add_other_variants(Text *out, const json_t *subject) {
    const json_t *faults = member(subject, "evidence", "faults");
    size_t count = json_array_size(faults);
    for (size_t i = 0; count > 1 && i < count && i < MAX_VARIANTS_SHOWN; i++)
        markdown_add_between(out, i ? ", " : "\nVariants with a fault: ",
                             json_get_text(json_array_get(faults, i), "variant"), "");
    if (count > MAX_VARIANTS_SHOWN)
        text_printf(out, " and %zu more", count - MAX_VARIANTS_SHOWN);
    text_add(out, count > 1 ? ".\n" : "");
}

static void add_log(Text *out, const char *heading, const char *language, const char *log) {
    if (!log || !*log)
        return;
    text_printf(out, "\n%s\n\n", heading);
    markdown_add_block(out, language, log);
    out->bytes[--out->length] = '\0';
}

static void add_findings(Text *out, const json_t *subject) {
    const json_t *evidence = json_object_get(subject, "evidence");
    const char *bits = json_get_text(evidence, "wrong_bits");
    text_add(out, "| | |\n|---|---|\n");
    markdown_add_row(out, "When", text_of(subject, "run", "finished"));
    markdown_add_row(out, "Variant", json_get_text(subject, "variant"));
    markdown_add_row(out, "Profile", text_of(subject, "run", "profile"));
    markdown_add_row(out, "Seed", text_of(subject, "run", "seed"));
    markdown_add_row(out, "Phase", json_get_text(subject, "phase"));
    markdown_add_row(out, "Signature", json_get_text(subject, "signature"));
    markdown_add_row(out, "Launch", json_get_text(evidence, "launch"));
    markdown_add_row(out, "Build options", json_get_text(evidence, "options"));
    markdown_add_row(out, "Bits that were ever wrong", text_equal(bits, "0x0") ? NULL : bits);
    add_mismatches(out, subject);
    add_strikes(out, subject);
    add_other_variants(out, subject);
    add_log(out, "The compiler said:", "text", json_get_text(evidence, "build_log"));
    add_log(out, "The process's last words were:", "text", json_get_text(evidence, "stderr"));
}

static void add_sighting(Text *out, const char *label, const json_t *sighting, const char *otherwise) {
    text_printf(out, "- %s: %s", label, json_is_object(sighting) ? "" : otherwise);
    markdown_add_between(out, "", json_get_text(sighting, "at"), "");
    markdown_add_between(out, ", with the driver ", json_get_text(sighting, "driver"), "");
    if (json_get_integer(sighting, "run", 0))
        text_printf(out, " (run %" PRId64 ")", json_get_integer(sighting, "run", 0));
    text_add(out, ".\n");
}

static bool add_rate(Text *out, const char *label, const json_t *counts, const char *part,
                     const char *whole) {
    int64_t total = json_get_integer(counts, whole, 0);
    if (total)
        text_printf(out, "- %s: the fault came in %" PRId64 " of %" PRId64 " run%s.\n", label,
                    json_get_integer(counts, part, 0), total, total == 1 ? "" : "s");
    return total;
}

/* Only the evidence of a generated kernel's fault has this member. */
static bool is_finding(const json_t *subject) {
    return json_is_true(member(subject, "evidence", "repeatable"));
}

static void add_history(Text *out, const json_t *subject) {
    const json_t *history = json_object_get(subject, "history");
    bool repeated = add_rate(out, "Repeat rate of the check with the same seed",
                             json_object_get(subject, "reruns"), "failed", "total");
    repeated |= add_rate(out, "Repeat rate of the reproducer's case",
                         member(subject, "evidence", "shrinking"), "failed", "total");
    if (json_is_true(member(subject, "evidence", "needs_earlier_runs")))
        text_add(out, "- The fault repeated only after other kernels' runs, so the reproducer may pass.\n");
    else if (is_finding(subject))
        text_add(out, "- The fault repeats: gpuvet confirmed it in new processes.\n");
    else if (!repeated)
        text_add(out, "- Repeat rate with the same seed: not measured.\n");
    add_rate(out, "In this device's history", history, "faults", "runs");
    if (!json_is_object(history)) {
        text_add(out,
                 "- First bad and last good run: not known, since this run was made without a history.\n");
        return;
    }
    add_sighting(out, "First bad run", json_object_get(history, "first_bad"), "not known");
    add_sighting(out, "Last good run", json_object_get(history, "last_good"), "none on record");
}

static void add_cause(Text *out, const json_t *subject) {
    markdown_add_between(out, "**", text_of(subject, "cause", "kind"), "**");
    markdown_add_between(out, out->length ? ": " : "", text_of(subject, "cause", "reason"), "");
    markdown_add_between(out,
                         out->length ? "\n\nIt matches the known defect " : "It matches the known defect ",
                         text_of(subject, "known", "id"), "");
    markdown_add_between(out, ": ", text_of(subject, "known", "note"), "");
    if (!out->length && is_finding(subject))
        text_add(out, "**driver**: the kernel is free of undefined behaviour, and its fault repeats");
    if (!out->length)
        text_add(
            out,
            "gpuvet has not told a fault of the driver from one of the card here. If the reproducer also "
            "fails on another card with this driver, it is the driver's.");
}

/* A result's number means nothing to a vendor. */
static void add_portable_command(Text *out, const json_t *subject) {
    const json_t *run = json_object_get(subject, "run");
    char *command = xasprintf("gpuvet run --devices all --check %s --profile %s --seed %s",
                              json_get_text_or_empty(subject, "check"),
                              json_get_text_or_empty(run, "profile"), json_get_text_or_empty(run, "seed"));
    add_log(out, "On another machine, this does:", "sh", command);
    free(command);
}

static void add_reproduction(Text *out, const json_t *subject) {
    const json_t *shrinking = member(subject, "evidence", "shrinking");
    const char *source = json_get_text(member(subject, "evidence", "case"), "source");
    if (source)
        template_add(out, TEMPLATE, "reproducer", NULL);
    else
        text_add(out, "No case was stored with this result, so there is no reproducer.\n");
    markdown_add_between(out, "\nIts inputs are those of the same fault with the seed ",
                         text_of(subject, "case_from", "seed"),
                         ", so its values may differ from those above.\n");
    markdown_add_between(out, "\n", json_get_text(shrinking, "summary"), "\n");
    markdown_add_between(out, "It launches ", json_get_text(shrinking, "launch"), ".\n");
    add_log(out, "With gpuvet, this runs the check again:", "sh", json_get_text(subject, "replay"));
    if (source && json_is_object(json_object_get(subject, "history")))
        add_portable_command(out, subject);
    Problem problem;
    char *check_file = report_check_file(subject, &problem);
    bool shows_file = check_file && strlen(check_file) <= MAX_SOURCE_SHOWN;
    if (source && !check_file)
        markdown_add_between(out, "\nThere is no .cl file, since ", problem.text, ".\n");
    if (shows_file || (source && strlen(source) <= MAX_SOURCE_SHOWN))
        add_log(out, "## Kernel source", "c", shows_file ? check_file : source);
    free(check_file);
}

char *report_markdown(const json_t *subject, bool anonymous) {
    static const TemplatePart parts[] = {{"title", add_title},
                                         {"verdict", add_verdict},
                                         {"device", add_device},
                                         {"description", add_description},
                                         {"findings", add_findings},
                                         {"history", add_history},
                                         {"cause", add_cause},
                                         {"reproduction", add_reproduction},
                                         {0}};
    json_t *scrubbed = anonymous ? anonymous_subject(subject) : NULL;
    char *text = template_render(TEMPLATE, "report", parts, scrubbed ? scrubbed : subject);
    json_decref(scrubbed);
    return text;
}

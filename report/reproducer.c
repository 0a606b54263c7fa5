#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/case_json.h"
#include "common/model/protocol.h"
#include "common/model/unit_set.h"
#include "common/util/clock.h"
#include "report/anonymous.h"
#include "report/c_case.h"
#include "report/c_text.h"
#include "report/report.h"
#include "report/template.h"

/* A hang gets the time that gpuvet gave it, and anything else far more than it can need. */
enum { LEAST_HANG_SECONDS = 20, LEAST_SECONDS = 300 };
/* For a fault that does not come every time. */
enum { PATIENT_ATTEMPTS = 20 };

static const json_t *device_of(const json_t *subject) {
    return json_object_get(json_object_get(subject, "run"), "device");
}

static const json_t *shrinking_of(const json_t *subject) {
    return json_object_get(json_object_get(subject, "evidence"), "shrinking");
}

PRINTF_LIKE(3, 4) static void add_paragraph(Text *out, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments);
    va_end(arguments);
    c_add_paragraph(out, label, words);
    free(words);
}

static void set_summary(json_t *slots, const json_t *subject) {
    const json_t *run = json_object_get(subject, "run");
    const char *variant = json_get_text(subject, "variant");
    Text text = {0};
    add_paragraph(&text, "", "A fault of %s, with the OpenCL driver %s",
                  json_get_text_or_empty(device_of(subject), "name"),
                  json_get_text_or_empty(device_of(subject), "driver"));
    text_add(&text, " *\n");
    c_add_paragraph(&text, "Fault:  ", json_get_text_or_empty(subject, "message"));
    add_paragraph(&text, "Check:  ", "%s%s%s. %s", json_get_text_or_empty(subject, "check"),
                  variant ? ", variant " : "", variant ? variant : "",
                  json_get_text_or_empty(subject, "description"));
    c_add_paragraph(&text, "Known:  ", json_get_text_or_empty(json_object_get(subject, "known"), "note"));
    if (json_get_text(run, "seed"))
        add_paragraph(&text, "Found:  ", "%s by gpuvet %s, profile %s, seed %s",
                      json_get_text_or_empty(run, "finished"), json_get_text_or_empty(run, "version"),
                      json_get_text_or_empty(run, "profile"), json_get_text_or_empty(run, "seed"));
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(run, "environment"), name, value) {
        add_paragraph(&text, "With:   ", "%s=%s", name,
                      json_is_string(value) ? json_string_value(value) : "");
    }
    const json_t *lender = json_object_get(subject, "case_from");
    if (json_is_object(lender))
        add_paragraph(&text,
                      "Inputs: ", "from the same fault on %s, with the seed %s, so the values may differ",
                      json_get_text_or_empty(lender, "at"), json_get_text_or_empty(lender, "seed"));
    c_add_paragraph(&text, "Case:   ", json_get_text_or_empty(shrinking_of(subject), "summary"));
    template_set(slots, "summary", &text);
}

static void add_define(Text *out, const char *name, const char *value, const char *comment) {
    text_printf(out, "#define %s ", name);
    c_add_string(out, value);
    text_printf(out, "%s\n", comment);
}

/* As the program names what it sees. It cannot tell gpuvet's phases after the build apart, nor one wrong
 * answer from another. */
static char *name_fault(const json_t *subject) {
    const char *outcome = json_get_text_or_empty(subject, "outcome"),
               *phase = json_get_text(subject, "phase");
    if (text_equal(outcome, "error"))
        return xstrdup(json_get_text_or_empty(subject, "signature"));
    if (!text_equal(outcome, "crash") && !text_equal(outcome, "timeout"))
        return xstrdup("wrong values");
    return xasprintf("%s:%s", outcome,
                     text_equal(phase, PHASE_OPEN) || text_equal(phase, PHASE_BUILD) ? phase : "run");
}

static int64_t deadline_seconds(const json_t *subject) {
    int64_t seconds = json_get_integer(subject, "wall_ns", 0) / NS_PER_SECOND + 1;
    return text_equal(json_get_text(subject, "outcome"), "timeout") ? MAX(LEAST_HANG_SECONDS, seconds)
                                                                    : MAX(LEAST_SECONDS, 10 * seconds);
}

static int count_attempts(const json_t *subject, const Case *test) {
    const json_t *shrinking = shrinking_of(subject);
    const json_t *evidence = json_object_get(subject, "evidence");
    bool is_rare = case_compares(test, COMPARE_STREAMS) ||
                   text_equal(json_get_text(shrinking, "state"), "unrepeated") ||
                   json_is_false(json_object_get(evidence, "repeatable")) ||
                   json_is_true(json_object_get(evidence, "needs_earlier_runs")) ||
                   json_get_integer(shrinking, "failed", 0) < json_get_integer(shrinking, "total", 0);
    return is_rare ? PATIENT_ATTEMPTS : test->shared_source ? 2 : 1;
}

static void add_bad_units(Text *out, const json_t *subject) {
    UnitSet units = unit_set_from_json(json_object_get(subject, "units"));
    text_add(out, units.count ? "#define BAD_UNITS" : "#define BAD_UNITS UINT32_MAX /* not known */");
    for (size_t i = 0; i < units.count; i++)
        text_printf(out, "%s %u", i ? "," : "", units.numbers[i]);
    text_add(out, units.count ? " /* the test must run on these compute units */\n" : "\n");
}

static void set_settings(json_t *slots, const json_t *subject, const Case *test) {
    const char *pci = json_get_text(device_of(subject), "pci");
    char *fault = name_fault(subject);
    Text text = {0};
    add_define(&text, "DEVICE_NAME", json_get_text_or_empty(device_of(subject), "name"), "");
    add_define(&text, "DRIVER", json_get_text_or_empty(device_of(subject), "driver"), "");
    if (pci)
        add_define(&text, "PCI_ADDRESS", pci, " /* tells cards of one model apart */");
    if (*test->source)
        add_define(&text, "BUILD_OPTIONS", test->options, "");
    if (case_compares(test, COMPARE_STREAMS))
        add_bad_units(&text, subject);
    add_define(&text, "FAULT", fault, " /* any other fault leaves this one untested */");
    text_printf(&text, "#define DEADLINE_SECONDS %" PRId64 "\n#define ATTEMPTS %d\n",
                deadline_seconds(subject), count_attempts(subject, test));
    template_set(slots, "settings", &text);
    text_printf(&text, "    return 4 * same_platform + 2 * same_name%s;",
                pci ? " + (same_platform && strcmp(candidate->pci, PCI_ADDRESS) == 0)" : "");
    template_set(slots, "fit", &text);
    free(fault);
}

static void set_sources(json_t *slots, const Case *test) {
    Text text = {0};
    if (*test->source) {
        text_add(&text, "static const char source[] =");
        c_add_lines(&text, test->source);
        text_add(&text, ";\n\n");
    }
    if (test->shared_source)
        text_add(
            &text,
            "/* The fault was seen in a larger program, which ends this file. Every second attempt builds "
            "that. */\nextern const char shared_source[];\nstatic bool shares_program;\n\n");
    template_set(slots, "source", &text);

    text_add(&text, "        snprintf(symbol, sizeof symbol, ");
    if (test->shared_source) {
        text_add(&text, "\"%s%s\", name, shares_program ? ");
        c_add_string(&text, test->shared_suffix);
    }
    text_add(&text, test->shared_source ? " : \"\");" : "\"%s\", name);");
    template_set(slots, "symbol", &text);
    if (!test->shared_source)
        return;
    text_add(&text, "\nconst char shared_source[] =");
    c_add_lines(&text, test->shared_source);
    text_add(&text, ";");
    template_set(slots, "shared_source", &text);
    json_object_set_new(slots, "choose_program", json_string("        shares_program = i % 2;"));
}

static void set_comparing(json_t *slots, const Case *test) {
    static const char print_floating[] =
        "    if (buffer->kind == 'f')\n"
        "        printf(\" (%.*g)\", buffer->size == 8 ? 17 : 9, floating_value(buffer->size, bits));";
    static const char allow_intervals[] =
        "        if (expected->highest)\n"
        "            right |= is_between(buffer, lowest, element(buffer, expected->highest, i), actual);\n"
        "        if (expected->or_lowest)\n"
        "            right |= is_between(buffer, element(buffer, expected->or_lowest, i),\n"
        "                                element(buffer, expected->or_highest, i), actual);";
    for (size_t i = 0; i < test->buffer_count; i++)
        if (type_is_float(test->buffers[i]->type))
            json_object_set_new(slots, "print_floating", json_string(print_floating));
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i]->kind == COMPARE_INTERVAL)
            json_object_set_new(slots, "allow_intervals", json_string(allow_intervals));
}

static char *render(const json_t *subject, const Case *test) {
    static const char *const roots[] = {"head", "tail"};
    json_t *slots = json_object();
    Text text = {0};
    set_summary(slots, subject);
    set_settings(slots, subject, test);
    set_sources(slots, test);
    set_comparing(slots, test);
    c_add_case(&text, test);
    template_set(slots, "case", &text);
    template_add_needed(&text, "reproducer.c.in", roots, COUNT_OF(roots), slots);
    json_decref(slots);
    return text_take(&text);
}

char *report_reproducer(const json_t *subject, Problem *problem) {
    const json_t *json = json_object_get(json_object_get(subject, "evidence"), "case");
    if (!json_is_object(json)) {
        problem_set(problem, "the result has no stored case");
        return NULL;
    }
    Case *test = case_from_json(json, problem);
    if (!test)
        return NULL;
    json_t *anonymous = anonymous_subject(subject);
    char *text = render(anonymous, test);
    json_decref(anonymous);
    case_free(test);
    return text;
}

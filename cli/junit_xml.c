#include "cli/junit_xml.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/format/markup.h"
#include "common/util/clock.h"

void junit_xml_add_attribute(Text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    markup_add(out, value, true);
    text_add(out, "\"");
}

static void add_time(Text *out, int64_t ns) {
    int64_t ms = MAX(ns, 0) / NS_PER_MS;
    text_printf(out, " time=\"%" PRId64 ".%03" PRId64 "\"", ms / 1000, ms % 1000);
}

static void add_totals(Text *out, const JunitGroup *totals) {
    const size_t *of = totals->of;
    text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
                of[CASE_PASSED] + of[CASE_FAILURE] + of[CASE_ERROR] + of[CASE_SKIPPED], of[CASE_FAILURE],
                of[CASE_ERROR], of[CASE_SKIPPED]);
    add_time(out, totals->wall_ns);
}

void junit_xml_add_property(Text *out, const char *name, const char *value) {
    if (!value || !*value)
        return;
    text_add(out, "      <property");
    junit_xml_add_attribute(out, "name", name);
    junit_xml_add_attribute(out, "value", value);
    text_add(out, "/>\n");
}

void junit_xml_add_case(JunitGroup *suite, JunitCase test) {
    static const char *const elements[CASE_KIND_COUNT] = {"system-out", "failure", "error", "skipped"};
    Text *out = &suite->xml;
    suite->of[test.kind]++;
    text_add(out, "    <testcase");
    junit_xml_add_attribute(out, "classname", test.class_name);
    junit_xml_add_attribute(out, "name", test.name);
    add_time(out, test.wall_ns);
    text_printf(out, ">\n      <%s", elements[test.kind]);
    if (test.kind != CASE_PASSED)
        junit_xml_add_attribute(out, "message", test.message);
    if (test.kind == CASE_FAILURE || test.kind == CASE_ERROR)
        junit_xml_add_attribute(out, "type", test.type);
    text_add(out, ">");
    markup_add(out, test.details ? test.details : "", false);
    text_printf(out, "</%s>\n    </testcase>\n", elements[test.kind]);
}

void junit_xml_add_suite(JunitGroup *all, const char *name, const char *attributes, JunitGroup *suite) {
    char *cases = text_take(&suite->xml);
    text_add(&all->xml, "  <testsuite");
    junit_xml_add_attribute(&all->xml, "name", name);
    add_totals(&all->xml, suite);
    text_printf(&all->xml, "%s>\n%s  </testsuite>\n", attributes, cases);
    for (CaseKind kind = 0; kind < CASE_KIND_COUNT; kind++)
        all->of[kind] += suite->of[kind];
    /* Devices run side by side, so the longest sets the time. */
    all->wall_ns = MAX(all->wall_ns, suite->wall_ns);
    *suite = (JunitGroup){0};
    free(cases);
}

char *junit_xml_finish(JunitGroup *all) {
    Text file = {0};
    char *suites = text_take(&all->xml);
    text_add(&file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpuvet\"");
    add_totals(&file, all);
    text_printf(&file, ">\n%s</testsuites>\n", suites);
    free(suites);
    return text_take(&file);
}

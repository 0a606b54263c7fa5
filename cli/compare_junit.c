#include "cli/compare_junit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/junit_xml.h"

static void add_change(JunitGroup *suite, const char *id, const json_t *change) {
    const json_t *before = json_object_get(change, "before"), *after = json_object_get(change, "after");
    const char *variant = json_get_text(change, "variant"), *kind = json_get_text(change, "kind");
    char *name = xasprintf("%s%s%s%s", json_get_text(change, "check"), variant ? "[" : "",
                           variant ? variant : "", variant ? "]" : "");
    char *message =
        xasprintf("%s: %s, then %s", kind, json_get_text(before, "outcome"), json_get_text(after, "outcome"));
    char *details = xasprintf("%s\nold: %s\nnew: %s\n", message, json_get_text_or_empty(before, "message"),
                              json_get_text_or_empty(after, "message"));
    CaseKind element = json_get_flag(change, "regression")                             ? CASE_FAILURE
                       : text_equal(kind, "fixed") || text_equal(kind, "newly_tested") ? CASE_PASSED
                                                                                       : CASE_SKIPPED;
    junit_xml_add_case(suite, (JunitCase){id, name, element, kind, message, details, 0});
    free(name);
    free(message);
    free(details);
}

static void add_summary(JunitGroup *suite, const char *id, const json_t *device) {
    bool lost = json_get_flag(device, "lost"), untested = json_get_flag(device, "untested");
    const json_t *notes = json_object_get(device, "notes");
    const char *message = lost ? "this device is lost; the new file has no run of it"
                               : "the new run left checks of this device untested";
    Text details = {0};
    text_printf(&details, "checks tested in both: %" PRId64 "\n", json_get_integer(device, "compared", 0));
    for (size_t i = 0; i < json_array_size(notes); i++)
        text_printf(&details, "note: %s\n", json_string_value(json_array_get(notes, i)));
    junit_xml_add_case(suite, (JunitCase){id, "compared",
                                          lost       ? CASE_FAILURE
                                          : untested ? CASE_ERROR
                                                     : CASE_PASSED,
                                          lost ? "lost" : "untested", message, details.bytes, 0});
    free(details.bytes);
}

static void add_device(JunitGroup *all, const json_t *device) {
    const json_t *before = json_object_get(device, "before"), *after = json_object_get(device, "after"),
                 *named = json_is_object(after) ? after : before,
                 *changes = json_object_get(device, "changes");
    const char *id = json_get_text(named, "id") ? json_get_text(named, "id") : "unlisted";
    JunitGroup suite = {0};
    text_add(&suite.xml, "    <properties>\n");
    junit_xml_add_property(&suite.xml, "old_driver", json_get_text(before, "driver"));
    junit_xml_add_property(&suite.xml, "new_driver", json_get_text(after, "driver"));
    junit_xml_add_property(&suite.xml, "old_label", json_get_text(before, "label"));
    junit_xml_add_property(&suite.xml, "new_label", json_get_text(after, "label"));
    text_add(&suite.xml, "    </properties>\n");
    add_summary(&suite, id, device);
    for (size_t i = 0; i < json_array_size(changes); i++)
        add_change(&suite, id, json_array_get(changes, i));
    char *name = xasprintf("%s (%s)", json_get_text_or_empty(named, "name"), id);
    junit_xml_add_suite(all, name, "", &suite);
    free(name);
}

char *compare_junit(const json_t *comparison) {
    const json_t *devices = json_object_get(comparison, "devices");
    JunitGroup all = {0}, suite = {0};
    for (size_t i = 0; i < json_array_size(devices); i++)
        add_device(&all, json_array_get(devices, i));
    /* A report with no failure in it would show as green. */
    if (!json_get_integer(comparison, "compared", 0)) {
        junit_xml_add_case(&suite, (JunitCase){"gpuvet", "anything_compared", CASE_ERROR, "untested",
                                               "no check was tested on one device in both files", NULL, 0});
        junit_xml_add_suite(&all, "gpuvet", "", &suite);
    }
    return junit_xml_finish(&all);
}

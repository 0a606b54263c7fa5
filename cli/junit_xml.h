/* The elements of a JUnit file. Any text is safe in them. */
#pragma once

#include <stdint.h>

#include "common/util/text.h"

typedef enum { CASE_PASSED, CASE_FAILURE, CASE_ERROR, CASE_SKIPPED, CASE_KIND_COUNT } CaseKind;

/* Cases, or suites of them, with their totals. A zeroed one is empty. */
typedef struct {
    Text xml;
    size_t of[CASE_KIND_COUNT];
    int64_t wall_ns;
} JunitGroup;

typedef struct {
    const char *class_name, *name;
    CaseKind kind;
    const char *type;    /* of a failure or an error */
    const char *message; /* one line */
    const char *details; /* optional */
    int64_t wall_ns;
} JunitCase;

void junit_xml_add_attribute(Text *out, const char *name, const char *value);
/* Leaves out a property whose value is NULL or empty. */
void junit_xml_add_property(Text *out, const char *name, const char *value);
void junit_xml_add_case(JunitGroup *suite, JunitCase test);
/* Empties `suite` into `all`. `attributes` is XML for its start tag. */
void junit_xml_add_suite(JunitGroup *all, const char *name, const char *attributes, JunitGroup *suite);
/* Empties `all` into a whole file, which the caller frees. */
char *junit_xml_finish(JunitGroup *all);

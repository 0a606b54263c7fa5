/* Records and files for the tests of the daemon and the database. */
#pragma once

#include "tests/unit/unit.h"

#include "db/run_list.h"

/* A GPU of the platform "acme", with the id that a survey would give it. A key may be "". */
Device sample_device(const char *uuid, const char *pci, const char *ordinal);
/* A result for each letter: pass, fail, crash, timeout, error, skip, busy, or k for a known defect.
 * Result N is of the check "family.cN" and says "message N". */
Run *sample_run(const Device *device, const char *outcomes, int64_t finished);

/* Parses what a call has written, and frees the text. */
json_t *sample_parse(Text *text);
json_t *sample_list_runs(Sql *sql, RunFilter filter);

/* cmocka set-up and tear-down: the state is the path of a file yet to be made, in a folder of its own. */
int sample_file_open(void **state);
int sample_file_close(void **state);
#define TEST_WITH_FILE(test) cmocka_unit_test_setup_teardown(test, sample_file_open, sample_file_close)

/* Compares members in order and numbers to the last bit. Takes both values. */
void assert_same_json(json_t *actual, json_t *expected);

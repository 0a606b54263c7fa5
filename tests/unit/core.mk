check_PROGRAMS += tests/unit/table_test
TESTS += tests/unit/table_test
tests_unit_table_test_LDADD = $(COMMON_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/parsing_test
TESTS += tests/unit/parsing_test
tests_unit_parsing_test_SOURCES = tests/unit/parsing_test.c tests/unit/unit.h
tests_unit_parsing_test_LDADD = $(RUNNER_LIBS) $(COMMON_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/unlisted_test
TESTS += tests/unit/unlisted_test
tests_unit_unlisted_test_SOURCES = tests/unit/unlisted_test.c tests/unit/unit.h
tests_unit_unlisted_test_LDADD = $(RUNNER_LIBS) $(COMMON_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/run_diff_test
TESTS += tests/unit/run_diff_test
tests_unit_run_diff_test_LDADD = $(COMMON_LIBS) $(CMOCKA_LIBS)

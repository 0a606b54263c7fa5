check_PROGRAMS += tests/unit/table_test
TESTS += tests/unit/table_test
tests_unit_table_test_LDADD = $(COMMON_LIBS) $(CMOCKA_LIBS)

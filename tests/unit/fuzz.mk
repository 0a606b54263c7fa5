check_PROGRAMS += tests/unit/interpreter_test tests/unit/generator_test
TESTS += tests/unit/interpreter_test tests/unit/generator_test
tests_unit_interpreter_test_LDADD = libfuzz.a $(COMMON_LIBS) $(CMOCKA_LIBS)
tests_unit_generator_test_LDADD = libfuzz.a $(COMMON_LIBS) $(CMOCKA_LIBS)

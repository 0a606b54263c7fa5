# Unit tests of kernels/.
check_PROGRAMS += tests/unit/harness_test
TESTS += tests/unit/harness_test
tests_unit_harness_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/catalogue_test
TESTS += tests/unit/catalogue_test
tests_unit_catalogue_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/other_users_test
TESTS += tests/unit/other_users_test
tests_unit_other_users_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/float_op_test
TESTS += tests/unit/float_op_test
tests_unit_float_op_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/pixels_test
TESTS += tests/unit/pixels_test
tests_unit_pixels_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/mpfr_compat_test
TESTS += tests/unit/mpfr_compat_test
tests_unit_mpfr_compat_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/interpreter_test
TESTS += tests/unit/interpreter_test
tests_unit_interpreter_test_LDADD = libfuzz.a $(COMMON_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/generator_test
TESTS += tests/unit/generator_test
tests_unit_generator_test_LDADD = libfuzz.a $(COMMON_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/check_file_test
TESTS += tests/unit/check_file_test
tests_unit_check_file_test_LDADD = $(REPORT_LIBS) $(CHECK_LIBS) $(CMOCKA_LIBS)

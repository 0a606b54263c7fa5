# Unit tests of kernels/.
check_PROGRAMS += tests/unit/harness_test
TESTS += tests/unit/harness_test
tests_unit_harness_test_SOURCES = tests/unit/harness_test.c tests/unit/unit.h
tests_unit_harness_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/catalogue_test
TESTS += tests/unit/catalogue_test
tests_unit_catalogue_test_SOURCES = tests/unit/catalogue_test.c tests/unit/unit.h
tests_unit_catalogue_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/strangers_test
TESTS += tests/unit/strangers_test
tests_unit_strangers_test_SOURCES = tests/unit/strangers_test.c tests/unit/unit.h
tests_unit_strangers_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += tests/unit/floating_test
TESTS += tests/unit/floating_test
tests_unit_floating_test_SOURCES = \
	tests/unit/floating_test.c \
	kernels/floating/allowed.c \
	kernels/floating/basic_functions.c \
	kernels/floating/conversion_functions.c \
	kernels/floating/edge_operands.c \
	kernels/floating/exact.c \
	kernels/floating/math_functions.c \
	kernels/floating/operation.c \
	kernels/floating/part_functions.c \
	kernels/floating/random_operands.c \
	kernels/floating/real.c
tests_unit_floating_test_LDADD = $(COMMON_LIBS) $(MPFR_LIBS) $(CMOCKA_LIBS)

tests_unit_floating_test_SOURCES += kernels/floating/stand_ins.c
check_PROGRAMS += tests/unit/stand_ins_test
TESTS += tests/unit/stand_ins_test
tests_unit_stand_ins_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)

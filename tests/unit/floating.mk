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

include tests/fuzz/local.mk
include tests/fakes/local.mk
if HAVE_OPENCL_LAYERS
include tests/layer/local.mk
endif

if HAVE_CMOCKA
include tests/unit/core.mk
include tests/unit/floating.mk
include tests/unit/service.mk

tests_unit_floating_test_SOURCES += kernels/floating/stand_ins.c
check_PROGRAMS += tests/unit/stand_ins_test
TESTS += tests/unit/stand_ins_test
tests_unit_stand_ins_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)
endif

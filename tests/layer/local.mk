# A shared object built as a program, which spares the project libtool.
check_PROGRAMS += tests/layer/faults.so
tests_layer_faults_so_SOURCES = \
	tests/layer/argument_faults.c \
	tests/layer/compiler/atomic.c \
	tests/layer/compiler/collective.c \
	tests/layer/compiler/conversion.c \
	tests/layer/compiler/floating.c \
	tests/layer/compiler/indexing.c \
	tests/layer/compiler/integer.c \
	tests/layer/compiler/memory.c \
	tests/layer/compiler/miscompilations.h \
	tests/layer/compiler/targeted.c \
	tests/layer/disguise.c \
	tests/layer/launch_faults.c \
	tests/layer/layer.c \
	tests/layer/layer.h \
	tests/layer/mapping_faults.c \
	tests/layer/memory_faults.c \
	tests/layer/plan.c \
	tests/layer/plan.h \
	tests/layer/rectangle_faults.c \
	tests/layer/source_faults.c \
	tests/layer/timing_faults.c \
	tests/layer/transfer_faults.c
tests_layer_faults_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_layer_faults_so_LDFLAGS = -shared

check_PROGRAMS += tests/catalogue/try-cuts
tests_catalogue_try_cuts_SOURCES = tests/catalogue/try_cuts.c
tests_catalogue_try_cuts_LDADD = $(CHECK_LIBS)

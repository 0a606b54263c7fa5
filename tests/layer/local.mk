# A shared object built as a program, which spares the project libtool.
check_PROGRAMS += tests/layer/faults.so
tests_layer_faults_so_SOURCES = \
	tests/layer/argument_faults.c \
	tests/layer/binary_faults.c \
	tests/layer/compiler/atomic_faults.c \
	tests/layer/compiler/collective_faults.c \
	tests/layer/compiler/conversion_faults.c \
	tests/layer/compiler/floating_faults.c \
	tests/layer/compiler/indexing_faults.c \
	tests/layer/compiler/integer_faults.c \
	tests/layer/compiler/vector_memory_faults.c \
	tests/layer/compiler/miscompilations.h \
	tests/layer/compiler/targeted_faults.c \
	tests/layer/disguise.c \
	tests/layer/event_faults.c \
	tests/layer/image_faults.c \
	tests/layer/launch_faults.c \
	tests/layer/layer.c \
	tests/layer/layer.h \
	tests/layer/mapping_faults.c \
	tests/layer/memory_faults.c \
	tests/layer/plan.c \
	tests/layer/plan.h \
	tests/layer/rectangle_faults.c \
	tests/layer/source_faults.c \
	tests/layer/svm_faults.c \
	tests/layer/timing_faults.c \
	tests/layer/transfer_faults.c \
	tests/layer/unit_faults.c
tests_layer_faults_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_layer_faults_so_LDFLAGS = -shared

check_PROGRAMS += tests/catalogue/try-reductions
tests_catalogue_try_reductions_SOURCES = tests/catalogue/try_reductions.c
tests_catalogue_try_reductions_LDADD = $(CHECK_LIBS)

check_PROGRAMS += tests/catalogue/print-programs
tests_catalogue_print_programs_SOURCES = tests/catalogue/print_programs.c
tests_catalogue_print_programs_LDADD = $(CHECK_LIBS)

# A shared object built as a program, which spares the project libtool.
check_PROGRAMS += tests/layer/faults.so
tests_layer_faults_so_SOURCES = \
	tests/layer/disguise.c \
	tests/layer/launch_faults.c \
	tests/layer/layer.c tests/layer/layer.h \
	tests/layer/miscompilations.c tests/layer/miscompilations.h \
	tests/layer/plan.c tests/layer/plan.h \
	tests/layer/source_faults.c \
	tests/layer/transfer_faults.c
tests_layer_faults_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_layer_faults_so_LDFLAGS = -shared

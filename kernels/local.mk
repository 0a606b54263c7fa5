noinst_LIBRARIES += libharness.a libchecks.a
libchecks_a_SOURCES = kernels/checks.c kernels/checks.def kernels/checks.h
nodist_libharness_a_SOURCES = generated/kernel_files.c

pkglibexec_PROGRAMS += gpuvet-worker
gpuvet_worker_SOURCES = kernels/main.c kernels/request.c kernels/request.h
gpuvet_worker_LDADD = libfuzz.a $(CHECK_LIBS)
CHECK_LIBS = libchecks.a libharness.a $(COMMON_LIBS) $(OPENCL_LIBS) $(MPFR_LIBS) -ldl

KERNEL_FILES =
include kernels/harness/local.mk
include kernels/evidence/local.mk
include kernels/card/local.mk
include kernels/indexing/local.mk
include kernels/offset/local.mk
include kernels/collective/local.mk
include kernels/arithmetic/local.mk
include kernels/floating/local.mk
include kernels/floating/stand_ins.mk
include kernels/barrier/local.mk
include kernels/compiler/local.mk
include kernels/memory/local.mk
include kernels/throughput/local.mk
include kernels/fuzzing/local.mk

EXTRA_DIST += $(KERNEL_FILES)
CLEANFILES += generated/kernel_files.c
generated/kernel_files.c: $(KERNEL_FILES) scripts/embed Makefile
	$(EMBED) kernel_files $(foreach file,$(KERNEL_FILES),$(file:kernels/%=%)=$(srcdir)/$(file))

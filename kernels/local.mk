noinst_LIBRARIES += libharness.a libchecks.a libfuzz.a
libharness_a_SOURCES =
libfuzz_a_SOURCES =
libchecks_a_SOURCES = kernels/checks/catalogue.c kernels/checks/catalogue.def kernels/checks/catalogue.h
nodist_libharness_a_SOURCES = generated/kernel_files.c

pkglibexec_PROGRAMS += gpuvet-worker
gpuvet_worker_SOURCES = kernels/main.c kernels/read_cards.c kernels/read_cards.h kernels/request_reader.c kernels/request_reader.h
gpuvet_worker_LDADD = libfuzz.a $(CHECK_LIBS)
CHECK_LIBS = libchecks.a libharness.a $(COMMON_LIBS) $(OPENCL_LIBS) $(MPFR_LIBS) -ldl

KERNEL_FILES =
include kernels/harness/local.mk
include kernels/sensors/local.mk
include kernels/shrink/local.mk
include kernels/checks/support/local.mk
include kernels/checks/indexing/local.mk
include kernels/checks/offset/local.mk
include kernels/checks/unit/local.mk
include kernels/checks/matrix/local.mk
include kernels/checks/collective/local.mk
include kernels/checks/arithmetic/local.mk
include kernels/checks/arithmetic/float/local.mk
include kernels/checks/barrier/local.mk
include kernels/checks/compiler/local.mk
include kernels/checks/memory/local.mk
include kernels/checks/image/local.mk
include kernels/checks/runtime/local.mk
include kernels/checks/throughput/local.mk
include kernels/checks/fuzz/local.mk
include kernels/fuzzer/local.mk
include kernels/fuzzer/language/local.mk

EXTRA_DIST += $(KERNEL_FILES)
CLEANFILES += generated/kernel_files.c
generated/kernel_files.c: $(KERNEL_FILES) scripts/embed Makefile
	$(EMBED) kernel_files $(foreach file,$(KERNEL_FILES),$(patsubst checks/%,%,$(file:kernels/%=%))=$(srcdir)/$(file))

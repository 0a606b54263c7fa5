noinst_LIBRARIES += libharness.a
libharness_a_SOURCES = \
	kernels/harness/agenda.c \
	kernels/harness/agenda.h \
	kernels/harness/capture.c \
	kernels/harness/capture.h \
	kernels/harness/check.c \
	kernels/harness/check.h \
	kernels/harness/devices.c \
	kernels/harness/devices.h \
	kernels/harness/events.c \
	kernels/harness/events.h \
	kernels/harness/execute.c \
	kernels/harness/execute.h \
	kernels/harness/judge.c \
	kernels/harness/judge.h \
	kernels/harness/keys.c \
	kernels/harness/keys.h \
	kernels/harness/pipeline.c \
	kernels/harness/pipeline.h \
	kernels/harness/program.c \
	kernels/harness/program.h \
	kernels/harness/refusal.c \
	kernels/harness/refusal.h \
	kernels/harness/session.c \
	kernels/harness/session.h \
	kernels/harness/source.c \
	kernels/harness/source.h \
	kernels/harness/storage.c \
	kernels/harness/storage.h \
	kernels/harness/work.c \
	kernels/harness/work.h
nodist_libharness_a_SOURCES = generated/kernel_files.c

pkglibexec_PROGRAMS += gpuvet-worker
gpuvet_worker_SOURCES = \
	kernels/main.c \
	kernels/checks.c \
	kernels/checks.def \
	kernels/checks.h \
	kernels/arithmetic/carry_64.c \
	kernels/arithmetic/printf_64.c \
	kernels/barrier/local_exchange.c \
	kernels/barrier/private_values.c \
	kernels/collective/local_sums.c \
	kernels/collective/vote.c \
	kernels/indexing/beyond_32_bits.c \
	kernels/indexing/ids.c \
	kernels/indexing/linear_index.c \
	kernels/indexing/work_items.c \
	kernels/indexing/work_items.h \
	kernels/offset/beyond_32_bits.c \
	kernels/offset/global_id.c
gpuvet_worker_LDADD = libharness.a $(COMMON_LIBS) $(OPENCL_LIBS) -ldl

KERNEL_FILES = \
	kernels/arithmetic/carry_64.cl \
	kernels/arithmetic/printf_64.cl \
	kernels/barrier/local_exchange.cl \
	kernels/barrier/private_values.cl \
	kernels/collective/local_sums.cl \
	kernels/collective/local_vote.cl \
	kernels/collective/vote.cl \
	kernels/harness/prelude.cl \
	kernels/harness/tally.cl \
	kernels/indexing/beyond_32_bits.cl \
	kernels/indexing/linear_index.cl \
	kernels/indexing/work_items.cl \
	kernels/offset/beyond_32_bits.cl
EXTRA_DIST += $(KERNEL_FILES)
CLEANFILES += generated/kernel_files.c
generated/kernel_files.c: $(KERNEL_FILES) scripts/embed Makefile
	$(EMBED) kernel_files $(foreach file,$(KERNEL_FILES),$(file:kernels/%=%)=$(srcdir)/$(file))

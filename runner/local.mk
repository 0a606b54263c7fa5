noinst_LIBRARIES += librunner.a
librunner_a_SOURCES = \
	runner/defects/expectations.c runner/defects/expectations.h \
	runner/defects/known_defects.c runner/defects/known_defects.h \
	runner/defects/version_range.c runner/defects/version_range.h \
	runner/discovery/drivers.c runner/discovery/drivers.h \
	runner/discovery/icd.c runner/discovery/icd.h \
	runner/discovery/pci.c runner/discovery/pci.h \
	runner/discovery/unlisted.c runner/discovery/unlisted.h \
	runner/discovery/unlisted_reason.c runner/discovery/unlisted_reason.h \
	runner/process/spawn.c runner/process/spawn.h \
	runner/process/unkillable.c runner/process/unkillable.h \
	runner/process/worker.c runner/process/worker.h \
	runner/qualify/card.c \
	runner/qualify/internal.h \
	runner/qualify/judge.c \
	runner/qualify/model.h \
	runner/qualify/monitor.c runner/qualify/monitor.h \
	runner/qualify/qualification.c runner/qualify/qualification.h \
	runner/qualify/record.c \
	runner/qualify/reference.c runner/qualify/reference.h \
	runner/run/attribution.c \
	runner/run/check_files.c runner/run/check_files.h \
	runner/run/check_list.c runner/run/check_list.h \
	runner/run/environment.c runner/run/environment.h \
	runner/run/evidence.c runner/run/evidence.h \
	runner/run/fuzz_results.c runner/run/fuzz_results.h \
	runner/run/internal.h \
	runner/run/runner.c runner/run/runner.h \
	runner/run/variant_results.c runner/run/variant_results.h \
	runner/run/worker_events.c \
	runner/signs/counters.c runner/signs/counters.h \
	runner/signs/kernel_log.c runner/signs/kernel_log.h \
	runner/signs/log_table.c runner/signs/log_table.h \
	runner/signs/reader.c runner/signs/reader.h \
	runner/signs/sign.c runner/signs/sign.h
nodist_librunner_a_SOURCES = generated/log_table_files.c generated/shipped_defects.c
RUNNER_LIBS = librunner.a $(SETTINGS_LIBS) $(SYSTEMD_LIBS)

SHIPPED_DEFECTS = \
	runner/defects/intel-cpu.ini \
	runner/defects/intel-gpu.ini \
	runner/defects/nvidia.ini \
	runner/defects/others.ini \
	runner/defects/pocl.ini \
	runner/defects/rusticl.ini
defectsdocdir = $(docdir)/known-defects
dist_defectsdoc_DATA = $(SHIPPED_DEFECTS)
CLEANFILES += generated/shipped_defects.c
generated/shipped_defects.c: $(SHIPPED_DEFECTS) scripts/embed Makefile
	$(EMBED) shipped_defects $(foreach file,$(SHIPPED_DEFECTS),$(notdir $(file))=$(srcdir)/$(file))

CLEANFILES += generated/log_table_files.c
generated/log_table_files.c: docs/kernel-log.md scripts/embed
	$(EMBED) log_table_files kernel-log.md=$(srcdir)/docs/kernel-log.md

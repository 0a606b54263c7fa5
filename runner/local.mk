noinst_LIBRARIES += librunner.a
librunner_a_SOURCES = \
	runner/bus.c runner/bus.h \
	runner/bus_causes.c runner/bus_causes.h \
	runner/card_details.c runner/card_details.h \
	runner/catalogue.c runner/catalogue.h \
	runner/delivery.c runner/delivery.h \
	runner/findings.c runner/findings.h \
	runner/folder.c runner/folder.h \
	runner/fuzzing.c runner/fuzzing.h \
	runner/icd.c runner/icd.h \
	runner/inquest.c runner/inquest.h \
	runner/known_defects.c runner/known_defects.h \
	runner/notify_settings.c runner/notify_settings.h \
	runner/pci.c runner/pci.h \
	runner/orders.c runner/orders.h \
	runner/blame.c runner/proceedings.h runner/runner.c runner/runner.h runner/worker_events.c \
	runner/spawn.c runner/spawn.h \
	runner/stuck.c runner/stuck.h \
	runner/survey.c runner/survey.h \
	runner/version_range.c runner/version_range.h \
	runner/worker.c runner/worker.h
nodist_librunner_a_SOURCES = generated/shipped_defects.c
RUNNER_LIBS = librunner.a $(SYSTEMD_LIBS)

SHIPPED_DEFECTS = \
	runner/known-defects/intel-cpu.ini \
	runner/known-defects/nvidia.ini \
	runner/known-defects/others.ini \
	runner/known-defects/pocl.ini \
	runner/known-defects/rusticl.ini
defectsdocdir = $(docdir)/known-defects
dist_defectsdoc_DATA = $(SHIPPED_DEFECTS)
CLEANFILES += generated/shipped_defects.c
generated/shipped_defects.c: $(SHIPPED_DEFECTS) scripts/embed Makefile
	$(EMBED) shipped_defects $(foreach file,$(SHIPPED_DEFECTS),$(notdir $(file))=$(srcdir)/$(file))

noinst_LIBRARIES += librunner.a
librunner_a_SOURCES = \
	runner/catalogue.c runner/catalogue.h \
	runner/findings.c runner/findings.h \
	runner/folder.c runner/folder.h \
	runner/icd.c runner/icd.h \
	runner/known_defects.c runner/known_defects.h \
	runner/runner.c runner/runner.h \
	runner/spawn.c runner/spawn.h \
	runner/survey.c runner/survey.h \
	runner/version_range.c runner/version_range.h \
	runner/worker.c runner/worker.h
nodist_librunner_a_SOURCES = generated/shipped_defects.c
RUNNER_LIBS = librunner.a $(SYSTEMD_LIBS)

dist_doc_DATA += runner/known-defects.ini
CLEANFILES += generated/shipped_defects.c
generated/shipped_defects.c: runner/known-defects.ini scripts/embed
	$(EMBED) shipped_defects known-defects.ini=$(srcdir)/runner/known-defects.ini

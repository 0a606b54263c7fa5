noinst_LIBRARIES += librunner.a
librunner_a_SOURCES = \
	runner/catalogue.h \
	runner/known_defects.h \
	runner/runner.h \
	runner/survey.h
RUNNER_LIBS = librunner.a $(SYSTEMD_LIBS)

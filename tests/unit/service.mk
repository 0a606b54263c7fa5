# Unit tests of daemon/ and db/.
check_LIBRARIES = libsamples.a
libsamples_a_SOURCES = tests/unit/samples.c tests/unit/samples.h tests/unit/sample_history.c tests/unit/sample_history.h \
	tests/unit/simulation.c tests/unit/simulation.h

service_tests = \
	tests/unit/cases_test \
	tests/unit/charts_test \
	tests/unit/database_test \
	tests/unit/export_test \
	tests/unit/fuzz_findings_test \
	tests/unit/driver_cache_test \
	tests/unit/recovery_test \
	tests/unit/retention_test \
	tests/unit/severity_test \
	tests/unit/cause_test \
	tests/unit/identity_test \
	tests/unit/notify_test \
	tests/unit/property_test \
	tests/unit/rig_test \
	tests/unit/schedule_test \
	tests/unit/schema_test \
	tests/unit/signs_test \
	tests/unit/case_files_test \
	tests/unit/verdict_test
check_PROGRAMS += $(service_tests)
TESTS += $(service_tests)

# For every program that names no libraries of its own.
LDADD = libsamples.a $(DAEMON_LIBS) $(CMOCKA_LIBS)

tests_unit_schema_test_SOURCES = tests/unit/schema_test.c
nodist_tests_unit_schema_test_SOURCES = generated/database_dumps.c
database_dumps = tests/fixtures/format-3.json tests/fixtures/format-3.sql tests/fixtures/format-4.sql
generated/database_dumps.c: $(database_dumps) scripts/embed
	$(EMBED) database_dumps $$(for file in $(database_dumps); do echo "$${file##*/}=$(srcdir)/$$file"; done)
CLEANFILES += generated/database_dumps.c
EXTRA_DIST += $(database_dumps)

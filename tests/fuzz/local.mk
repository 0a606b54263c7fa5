# Each target runs under driver.c here, and under libFuzzer in scripts/fuzz-parsers.
FUZZ_TARGETS = \
	tests/fuzz/address_fuzz \
	tests/fuzz/device_fuzz \
	tests/fuzz/duration_fuzz \
	tests/fuzz/icd_fuzz \
	tests/fuzz/ini_fuzz \
	tests/fuzz/known_defects_fuzz \
	tests/fuzz/result_fuzz \
	tests/fuzz/seed_fuzz \
	tests/fuzz/selector_fuzz \
	tests/fuzz/text_fuzz \
	tests/fuzz/timestamp_fuzz \
	tests/fuzz/version_range_fuzz
check_PROGRAMS += $(FUZZ_TARGETS)
TESTS += $(FUZZ_TARGETS)
EXTRA_DIST += tests/fuzz/corpus

EXTRA_LIBRARIES = libfuzzdriver.a
CLEANFILES += libfuzzdriver.a
libfuzzdriver_a_SOURCES = tests/fuzz/driver.c tests/fuzz/fuzz.c tests/fuzz/fuzz.h
FUZZ_LIBS = libfuzzdriver.a $(RUNNER_LIBS) $(COMMON_LIBS)

tests_fuzz_address_fuzz_SOURCES = tests/fuzz/address_fuzz.c web/listener.c
tests_fuzz_address_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_device_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_duration_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_icd_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_ini_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_known_defects_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_result_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_seed_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_selector_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_text_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_timestamp_fuzz_LDADD = $(FUZZ_LIBS)
tests_fuzz_version_range_fuzz_LDADD = $(FUZZ_LIBS)

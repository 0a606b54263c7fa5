# Each target runs under driver.c here, and under libFuzzer in scripts/fuzz-parsers.
FUZZ_TARGETS = \
	tests/parsers/address_fuzz \
	tests/parsers/check_file_fuzz \
	tests/parsers/device_fuzz \
	tests/parsers/duration_fuzz \
	tests/parsers/icd_fuzz \
	tests/parsers/ini_fuzz \
	tests/parsers/known_defects_fuzz \
	tests/parsers/result_fuzz \
	tests/parsers/seed_fuzz \
	tests/parsers/selector_fuzz \
	tests/parsers/text_fuzz \
	tests/parsers/timestamp_fuzz \
	tests/parsers/version_range_fuzz
check_PROGRAMS += $(FUZZ_TARGETS)
TESTS += $(FUZZ_TARGETS)
EXTRA_DIST += tests/parsers/corpus

EXTRA_LIBRARIES = libfuzzdriver.a
CLEANFILES += libfuzzdriver.a
libfuzzdriver_a_SOURCES = tests/parsers/driver.c tests/parsers/fuzz.c tests/parsers/fuzz.h
FUZZ_LIBS = libfuzzdriver.a $(RUNNER_LIBS) $(COMMON_LIBS)


tests_parsers_address_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_check_file_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_device_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_duration_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_icd_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_ini_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_known_defects_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_result_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_seed_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_selector_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_text_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_timestamp_fuzz_LDADD = $(FUZZ_LIBS)
tests_parsers_version_range_fuzz_LDADD = $(FUZZ_LIBS)

noinst_LIBRARIES += libcommon.a
libcommon_a_SOURCES = \
	common/alloc.c common/alloc.h \
	common/case.c common/case.h \
	common/case_json.c common/case_json.h common/case_reader.c \
	common/clock.c common/clock.h \
	common/data.c common/data.h \
	common/data_json.c common/data_json.h \
	common/device.c common/device.h \
	common/display.c common/display.h \
	common/duration.c common/duration.h \
	common/embedded.c common/embedded.h \
	common/finding.c common/finding.h \
	common/incident_text.c common/incident_text.h \
	common/ini_file.c common/ini_file.h \
	common/json.c common/json.h \
	common/log.c common/log.h \
	common/paths.c common/paths.h \
	common/problem.c common/problem.h \
	common/profile.c common/profile.h \
	common/protocol.h \
	common/random.c common/random.h \
	common/result.c common/result.h \
	common/run.c common/run.h \
	common/selector.c common/selector.h \
	common/shelf.c common/shelf.h \
	common/status_table.c common/status_table.h \
	common/table.c common/table.h \
	common/tally.c common/tally.h \
	common/text.c common/text.h \
	common/token.c common/token.h \
	common/type.c common/type.h
COMMON_LIBS = libcommon.a $(JANSSON_LIBS) $(INIH_LIBS) -lm

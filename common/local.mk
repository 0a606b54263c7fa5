noinst_LIBRARIES += libcommon.a
libcommon_a_SOURCES = \
	common/case/case.c common/case/case.h \
	common/case/build_method.c common/case/build_method.h \
	common/case/case_files.c common/case/case_files.h \
	common/case/case_json.c common/case/case_json.h \
	common/case/case_reader.c \
	common/case/image.c common/case/image.h \
	common/case/validity.c common/case/validity.h \
	common/case/check_file.c common/case/check_file.h \
	common/case/check_file_argument.c \
	common/case/data.c common/case/data.h \
	common/case/data_json.c common/case/data_json.h \
	common/case/streams.c common/case/streams.h \
	common/case/tally.c common/case/tally.h \
	common/case/type.c common/case/type.h \
	common/format/device_text.c common/format/device_text.h \
	common/format/display.c common/format/display.h \
	common/format/incident_text.c common/format/incident_text.h \
	common/format/markup.c common/format/markup.h \
	common/format/next_step_text.c common/format/next_step_text.h \
	common/format/status_table.c common/format/status_table.h \
	common/format/table.c common/format/table.h \
	common/model/action.c common/model/action.h \
	common/model/card_sysfs.c common/model/card_sysfs.h \
	common/model/device.c common/model/device.h \
	common/model/fuzz_result.c common/model/fuzz_result.h \
	common/model/profile.c common/model/profile.h \
	common/model/protocol.h \
	common/model/result.c common/model/result.h \
	common/model/run.c common/model/run.h \
	common/model/run_details.c common/model/run_details.h \
	common/model/run_diff.c common/model/run_diff.h \
	common/model/selector.c common/model/selector.h \
	common/model/sensors.c common/model/sensors.h \
	common/model/share.c common/model/share.h \
	common/model/speed_comparison.c common/model/speed_comparison.h \
	common/model/speed_metrics.c common/model/speed_metrics.h \
	common/model/unit_coverage.c common/model/unit_coverage.h \
	common/model/unit_set.c common/model/unit_set.h \
	common/model/variant_pattern.c common/model/variant_pattern.h \
	common/util/alloc.c common/util/alloc.h \
	common/util/clock.c common/util/clock.h \
	common/util/duration.c common/util/duration.h \
	common/util/embedded.c common/util/embedded.h \
	common/util/files.c common/util/files.h \
	common/util/json.c common/util/json.h \
	common/util/json_fields.c common/util/json_fields.h \
	common/util/log.c common/util/log.h \
	common/util/log_lines.c common/util/log_lines.h \
	common/util/paths.c common/util/paths.h \
	common/util/problem.c common/util/problem.h \
	common/util/random.c common/util/random.h \
	common/util/text.c common/util/text.h
COMMON_LIBS = libcommon.a $(JANSSON_LIBS) -lm

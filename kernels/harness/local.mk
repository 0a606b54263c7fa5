libharness_a_SOURCES += \
	kernels/harness/buffers.c kernels/harness/buffers.h \
	kernels/harness/build.c kernels/harness/build.h \
	kernels/harness/build_methods.c kernels/harness/build_methods.h \
	kernels/harness/callbacks.c kernels/harness/callbacks.h \
	kernels/harness/check.c kernels/harness/check.h \
	kernels/harness/cl_devices.c kernels/harness/cl_devices.h \
	kernels/harness/cl_error.c kernels/harness/cl_error.h \
	kernels/harness/compare.c kernels/harness/compare.h \
	kernels/harness/compare_streams.c kernels/harness/compare_streams.h \
	kernels/harness/crash_marker_file.c kernels/harness/crash_marker_file.h \
	kernels/harness/error_map.c kernels/harness/error_map.h \
	kernels/harness/events.c kernels/harness/events.h \
	kernels/harness/execute.c kernels/harness/execute.h \
	kernels/harness/fingerprint.c kernels/harness/fingerprint.h \
	kernels/harness/hopper_target.c kernels/harness/hopper_target.h \
	kernels/harness/image_formats.c kernels/harness/image_formats.h \
	kernels/harness/input_log.c kernels/harness/input_log.h \
	kernels/harness/memory_buffer.c \
	kernels/harness/memory_host.c \
	kernels/harness/memory_image.c \
	kernels/harness/memory_kind.h \
	kernels/harness/memory_svm.c \
	kernels/harness/pipeline.c kernels/harness/pipeline.h \
	kernels/harness/printf_capture.c kernels/harness/printf_capture.h \
	kernels/harness/rounds.c kernels/harness/rounds.h \
	kernels/harness/run_checks.c kernels/harness/run_checks.h \
	kernels/harness/run_plan.c kernels/harness/run_plan.h \
	kernels/harness/session.c kernels/harness/session.h \
	kernels/harness/slow_units.c kernels/harness/slow_units.h \
	kernels/harness/source.c kernels/harness/source.h \
	kernels/harness/spacer.c kernels/harness/spacer.h \
	kernels/harness/steps.c kernels/harness/steps.h \
	kernels/harness/timeline.c kernels/harness/timeline.h \
	kernels/harness/usage_monitor.c kernels/harness/usage_monitor.h \
	kernels/harness/variant_selection.c kernels/harness/variant_selection.h
KERNEL_FILES += \
	kernels/harness/device_tally.cl \
	kernels/harness/prelude.cl

libharness_a_SOURCES = \
	kernels/harness/agenda.c \
	kernels/harness/agenda.h \
	kernels/harness/capture.c \
	kernels/harness/capture.h \
	kernels/harness/check.c \
	kernels/harness/check.h \
	kernels/harness/devices.c \
	kernels/harness/devices.h \
	kernels/harness/events.c \
	kernels/harness/events.h \
	kernels/harness/execute.c \
	kernels/harness/execute.h \
	kernels/harness/fingerprint.c \
	kernels/harness/fingerprint.h \
	kernels/harness/judge.c \
	kernels/harness/judge.h \
	kernels/harness/keys.c \
	kernels/harness/keys.h \
	kernels/harness/lookout.c \
	kernels/harness/lookout.h \
	kernels/harness/map.c \
	kernels/harness/map.h \
	kernels/harness/marker.c \
	kernels/harness/marker.h \
	kernels/harness/pipeline.c \
	kernels/harness/pipeline.h \
	kernels/harness/program.c \
	kernels/harness/program.h \
	kernels/harness/refusal.c \
	kernels/harness/refusal.h \
	kernels/harness/session.c \
	kernels/harness/session.h \
	kernels/harness/source.c \
	kernels/harness/source.h \
	kernels/harness/steps.c \
	kernels/harness/steps.h \
	kernels/harness/storage.c \
	kernels/harness/storage.h \
	kernels/harness/work.c \
	kernels/harness/work.h
KERNEL_FILES += \
	kernels/harness/prelude.cl \
	kernels/harness/tally.cl

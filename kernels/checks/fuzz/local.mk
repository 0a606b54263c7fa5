libchecks_a_SOURCES += \
	kernels/checks/fuzz/checks.def \
	kernels/checks/fuzz/generated.c

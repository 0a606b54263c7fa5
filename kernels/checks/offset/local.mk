libchecks_a_SOURCES += \
	kernels/checks/offset/checks.def \
	kernels/checks/offset/global_id.c \
	kernels/checks/offset/large_offsets.c
KERNEL_FILES += \
	kernels/checks/offset/large_offsets.cl

libchecks_a_SOURCES += \
	kernels/offset/beyond_32_bits.c \
	kernels/offset/checks.def \
	kernels/offset/global_id.c
KERNEL_FILES += \
	kernels/offset/beyond_32_bits.cl

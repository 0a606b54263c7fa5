gpuvet_worker_SOURCES += \
	kernels/arithmetic/carry_64.c \
	kernels/arithmetic/checks.def \
	kernels/arithmetic/printf_64.c
KERNEL_FILES += \
	kernels/arithmetic/carry_64.cl \
	kernels/arithmetic/printf_64.cl

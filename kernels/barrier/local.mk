gpuvet_worker_SOURCES += \
	kernels/barrier/checks.def \
	kernels/barrier/local_exchange.c \
	kernels/barrier/private_values.c
KERNEL_FILES += \
	kernels/barrier/local_exchange.cl \
	kernels/barrier/private_values.cl

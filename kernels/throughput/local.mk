libchecks_a_SOURCES += \
	kernels/throughput/bandwidth.c \
	kernels/throughput/checks.def \
	kernels/throughput/flop_rate.c \
	kernels/throughput/fma_load.c \
	kernels/throughput/fma_load.h \
	kernels/throughput/host_link.c \
	kernels/throughput/soak.c
KERNEL_FILES += \
	kernels/throughput/count.cl \
	kernels/throughput/fma.cl \
	kernels/throughput/soak.cl

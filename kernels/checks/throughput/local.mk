libchecks_a_SOURCES += \
	kernels/checks/throughput/bandwidth.c \
	kernels/checks/throughput/checks.def \
	kernels/checks/throughput/flop_rate.c \
	kernels/checks/throughput/fma_load.c kernels/checks/throughput/fma_load.h \
	kernels/checks/throughput/host_link.c \
	kernels/checks/throughput/load.c
KERNEL_FILES += \
	kernels/checks/throughput/count.cl \
	kernels/checks/throughput/fma.cl \
	kernels/checks/throughput/load.cl \
	kernels/checks/throughput/mma_load.cl \
	kernels/checks/throughput/wgmma_load.cl

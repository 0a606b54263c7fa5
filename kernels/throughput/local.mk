gpuvet_worker_SOURCES += \
	kernels/throughput/checks.def
KERNEL_FILES +=

gpuvet_worker_SOURCES += \
	kernels/floating/checks.def
KERNEL_FILES +=

gpuvet_worker_SOURCES += \
	kernels/memory/checks.def
KERNEL_FILES +=

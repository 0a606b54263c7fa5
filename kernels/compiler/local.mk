gpuvet_worker_SOURCES += \
	kernels/compiler/checks.def
KERNEL_FILES +=

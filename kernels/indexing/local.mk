gpuvet_worker_SOURCES += \
	kernels/indexing/beyond_32_bits.c \
	kernels/indexing/checks.def \
	kernels/indexing/ids.c \
	kernels/indexing/linear_index.c \
	kernels/indexing/work_items.c \
	kernels/indexing/work_items.h
KERNEL_FILES += \
	kernels/indexing/beyond_32_bits.cl \
	kernels/indexing/linear_index.cl \
	kernels/indexing/work_items.cl

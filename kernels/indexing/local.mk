libchecks_a_SOURCES += \
	kernels/indexing/beyond_32_bits.c \
	kernels/indexing/checks.def \
	kernels/indexing/dimensions.c \
	kernels/indexing/guards.c \
	kernels/indexing/ids.c \
	kernels/indexing/large_buffer.c \
	kernels/indexing/linear_ids.c \
	kernels/indexing/linear_index.c \
	kernels/indexing/shapes.c \
	kernels/indexing/work_items.c \
	kernels/indexing/work_items.h
KERNEL_FILES += \
	kernels/indexing/beyond_32_bits.cl \
	kernels/indexing/dimensions.cl \
	kernels/indexing/guards.cl \
	kernels/indexing/large_buffer.cl \
	kernels/indexing/linear_ids.cl \
	kernels/indexing/linear_index.cl \
	kernels/indexing/work_items.cl

libchecks_a_SOURCES += \
	kernels/checks/indexing/beyond_32_bits.c \
	kernels/checks/indexing/checks.def \
	kernels/checks/indexing/dimension_loops.c \
	kernels/checks/indexing/dimensions.c \
	kernels/checks/indexing/guards.c \
	kernels/checks/indexing/ids.c \
	kernels/checks/indexing/large_buffer.c \
	kernels/checks/indexing/launch_shapes.c \
	kernels/checks/indexing/linear_ids.c \
	kernels/checks/indexing/linear_index.c \
	kernels/checks/indexing/work_items.c kernels/checks/indexing/work_items.h
KERNEL_FILES += \
	kernels/checks/indexing/beyond_32_bits.cl \
	kernels/checks/indexing/dimension_loops.cl \
	kernels/checks/indexing/dimensions.cl \
	kernels/checks/indexing/guards.cl \
	kernels/checks/indexing/large_buffer.cl \
	kernels/checks/indexing/linear_ids.cl \
	kernels/checks/indexing/linear_index.cl \
	kernels/checks/indexing/work_items.cl

libchecks_a_SOURCES += \
	kernels/memory/async_copy.c \
	kernels/memory/checks.def \
	kernels/memory/local.c \
	kernels/memory/patterns.c \
	kernels/memory/queue_order.c \
	kernels/memory/sweep.c \
	kernels/memory/sweep.h \
	kernels/memory/transfers.c \
	kernels/memory/vector_access.c
KERNEL_FILES += \
	kernels/memory/async_copy.cl \
	kernels/memory/local.cl \
	kernels/memory/queue_order.cl \
	kernels/memory/sweep.cl \
	kernels/memory/vector_access.cl

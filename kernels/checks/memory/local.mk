libchecks_a_SOURCES += \
	kernels/checks/memory/async_copy.c \
	kernels/checks/memory/checks.def \
	kernels/checks/memory/local.c \
	kernels/checks/memory/patterns.c \
	kernels/checks/memory/queue_order.c \
	kernels/checks/memory/sweep.c kernels/checks/memory/sweep.h \
	kernels/checks/memory/transfers.c \
	kernels/checks/memory/vector_access.c
KERNEL_FILES += \
	kernels/checks/memory/async_copy.cl \
	kernels/checks/memory/local.cl \
	kernels/checks/memory/queue_order.cl \
	kernels/checks/memory/sweep.cl \
	kernels/checks/memory/vector_access.cl

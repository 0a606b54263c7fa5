libchecks_a_SOURCES += \
	kernels/checks/unit/checks.def \
	kernels/checks/unit/operation_set.c kernels/checks/unit/operation_set.h \
	kernels/checks/unit/operations.c \
	kernels/checks/unit/storage.c
KERNEL_FILES += \
	kernels/checks/unit/caches.cl \
	kernels/checks/unit/local_memory.cl \
	kernels/checks/unit/operations.cl \
	kernels/checks/unit/registers.cl

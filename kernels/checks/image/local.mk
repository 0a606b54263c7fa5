libchecks_a_SOURCES += \
	kernels/checks/image/checks.def \
	kernels/checks/image/fill.c \
	kernels/checks/image/pixels.c kernels/checks/image/pixels.h \
	kernels/checks/image/queries.c \
	kernels/checks/image/read.c \
	kernels/checks/image/sample.c \
	kernels/checks/image/transfers.c \
	kernels/checks/image/variants.c kernels/checks/image/variants.h \
	kernels/checks/image/write.c
KERNEL_FILES += \
	kernels/checks/image/queries.cl \
	kernels/checks/image/read.cl \
	kernels/checks/image/sample.cl \
	kernels/checks/image/shapes.cl \
	kernels/checks/image/write.cl

libchecks_a_SOURCES += \
	kernels/checks/matrix/checks.def \
	kernels/checks/matrix/formats.c kernels/checks/matrix/formats.h \
	kernels/checks/matrix/instructions.c kernels/checks/matrix/instructions.h \
	kernels/checks/matrix/products.c \
	kernels/checks/matrix/reference.c kernels/checks/matrix/reference.h
KERNEL_FILES += \
	kernels/checks/matrix/hopper.cl \
	kernels/checks/matrix/multiply.cl \
	kernels/checks/matrix/wgmma.cl

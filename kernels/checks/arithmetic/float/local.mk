libchecks_a_SOURCES += \
	kernels/checks/arithmetic/float/all_floats.c kernels/checks/arithmetic/float/all_floats.def \
	kernels/checks/arithmetic/float/basic.c \
	kernels/checks/arithmetic/float/basic_functions.c \
	kernels/checks/arithmetic/float/bulk.c \
	kernels/checks/arithmetic/float/checks.def \
	kernels/checks/arithmetic/float/conversion_functions.c \
	kernels/checks/arithmetic/float/conversions.c \
	kernels/checks/arithmetic/float/device_sweep.c kernels/checks/arithmetic/float/device_sweep.h \
	kernels/checks/arithmetic/float/exact.c kernels/checks/arithmetic/float/exact.h \
	kernels/checks/arithmetic/float/float_op.c kernels/checks/arithmetic/float/float_op.h \
	kernels/checks/arithmetic/float/functions.h \
	kernels/checks/arithmetic/float/geometry.c \
	kernels/checks/arithmetic/float/half_storage.c \
	kernels/checks/arithmetic/float/literals.c \
	kernels/checks/arithmetic/float/math.c \
	kernels/checks/arithmetic/float/math_functions.c \
	kernels/checks/arithmetic/float/mpfr_compat.c kernels/checks/arithmetic/float/mpfr_compat.h \
	kernels/checks/arithmetic/float/op_batch.c kernels/checks/arithmetic/float/op_batch.h \
	kernels/checks/arithmetic/float/op_kernel.c kernels/checks/arithmetic/float/op_kernel.h \
	kernels/checks/arithmetic/float/operands.c kernels/checks/arithmetic/float/operands.h \
	kernels/checks/arithmetic/float/part_functions.c \
	kernels/checks/arithmetic/float/real.c kernels/checks/arithmetic/float/real.h \
	kernels/checks/arithmetic/float/tolerance.c kernels/checks/arithmetic/float/tolerance.h
KERNEL_FILES += \
	kernels/checks/arithmetic/float/all_floats.cl \
	kernels/checks/arithmetic/float/bulk.cl \
	kernels/checks/arithmetic/float/geometry.cl \
	kernels/checks/arithmetic/float/operations.cl

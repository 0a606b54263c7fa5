libchecks_a_SOURCES += \
	kernels/floating/all_floats.c \
	kernels/floating/all_floats.def \
	kernels/floating/allowed.c \
	kernels/floating/allowed.h \
	kernels/floating/basic.c \
	kernels/floating/basic_functions.c \
	kernels/floating/batch.c \
	kernels/floating/batch.h \
	kernels/floating/bulk.c \
	kernels/floating/checks.def \
	kernels/floating/conversion_functions.c \
	kernels/floating/conversions.c \
	kernels/floating/edge_operands.c \
	kernels/floating/exact.c \
	kernels/floating/exact.h \
	kernels/floating/functions.h \
	kernels/floating/geometry.c \
	kernels/floating/half_storage.c \
	kernels/floating/literals.c \
	kernels/floating/math.c \
	kernels/floating/math_functions.c \
	kernels/floating/menu.c \
	kernels/floating/menu.h \
	kernels/floating/models.c \
	kernels/floating/models.h \
	kernels/floating/operands.h \
	kernels/floating/operation.c \
	kernels/floating/operation.h \
	kernels/floating/part_functions.c \
	kernels/floating/random_operands.c \
	kernels/floating/real.c \
	kernels/floating/real.h \
	kernels/floating/screen.c \
	kernels/floating/screen.h
KERNEL_FILES += \
	kernels/floating/all_floats.cl \
	kernels/floating/bulk.cl \
	kernels/floating/geometry.cl \
	kernels/floating/operations.cl

libchecks_a_SOURCES += \
	kernels/arithmetic/arguments.c \
	kernels/arithmetic/carry_64.c \
	kernels/arithmetic/checks.def \
	kernels/arithmetic/integer.c \
	kernels/arithmetic/integer_operations.c \
	kernels/arithmetic/integer_operations.h \
	kernels/arithmetic/printf_64.c
KERNEL_FILES += \
	kernels/arithmetic/arguments.cl \
	kernels/arithmetic/carry_64.cl \
	kernels/arithmetic/integer.cl \
	kernels/arithmetic/printf_64.cl

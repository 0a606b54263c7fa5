libchecks_a_SOURCES += \
	kernels/checks/arithmetic/arguments.c \
	kernels/checks/arithmetic/carry_64.c \
	kernels/checks/arithmetic/checks.def \
	kernels/checks/arithmetic/integer.c \
	kernels/checks/arithmetic/integer_operations.c kernels/checks/arithmetic/integer_operations.h \
	kernels/checks/arithmetic/printf_64.c
KERNEL_FILES += \
	kernels/checks/arithmetic/arguments.cl \
	kernels/checks/arithmetic/carry_64.cl \
	kernels/checks/arithmetic/integer.cl \
	kernels/checks/arithmetic/printf_64.cl

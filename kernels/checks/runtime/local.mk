libchecks_a_SOURCES += \
	kernels/checks/runtime/checks.def \
	kernels/checks/runtime/events.c \
	kernels/checks/runtime/memory_commands.c \
	kernels/checks/runtime/printf.c \
	kernels/checks/runtime/spirv.c \
	kernels/checks/runtime/spirv_writer.c kernels/checks/runtime/spirv_writer.h \
	kernels/checks/runtime/stir.c kernels/checks/runtime/stir.h \
	kernels/checks/runtime/struct_arguments.c \
	kernels/checks/runtime/svm.c \
	kernels/checks/runtime/two_parts.c
KERNEL_FILES += \
	kernels/checks/runtime/printf.cl \
	kernels/checks/runtime/spirv.cl \
	kernels/checks/runtime/stir.cl \
	kernels/checks/runtime/struct_arguments.cl \
	kernels/checks/runtime/svm_atomics.cl \
	kernels/checks/runtime/svm_pointers.cl \
	kernels/checks/runtime/two_parts.cl

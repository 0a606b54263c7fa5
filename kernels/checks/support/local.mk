libchecks_a_SOURCES += \
	kernels/checks/support/control_flow.c kernels/checks/support/control_flow.h \
	kernels/checks/support/file_case.c kernels/checks/support/file_case.h \
	kernels/checks/support/file_check.c kernels/checks/support/file_check.h \
	kernels/checks/support/heat.c kernels/checks/support/heat.h \
	kernels/checks/support/host_cl.h \
	kernels/checks/support/host_run.c kernels/checks/support/host_run.h \
	kernels/checks/support/launch_length.c kernels/checks/support/launch_length.h \
	kernels/checks/support/mirror.c kernels/checks/support/mirror.h \
	kernels/checks/support/operands.c kernels/checks/support/operands.h \
	kernels/checks/support/streams.c kernels/checks/support/streams.h
KERNEL_FILES += \
	kernels/checks/support/heat.cl \
	kernels/checks/support/operands.cl \
	kernels/checks/support/streams.cl \
	kernels/checks/support/unit_number.cl

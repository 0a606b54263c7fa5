libchecks_a_SOURCES += \
	kernels/checks/support/control_flow.c kernels/checks/support/control_flow.h \
	kernels/checks/support/fixed_answer.c kernels/checks/support/fixed_answer.h \
	kernels/checks/support/host_cl.h \
	kernels/checks/support/host_run.c kernels/checks/support/host_run.h

libchecks_a_SOURCES += \
	kernels/checks/collective/atomic_contention.c \
	kernels/checks/collective/atomic_forms.c kernels/checks/collective/atomic_forms.h \
	kernels/checks/collective/atomics.c \
	kernels/checks/collective/checks.def \
	kernels/checks/collective/group_calls.c kernels/checks/collective/group_calls.h \
	kernels/checks/collective/group_case.c kernels/checks/collective/group_case.h \
	kernels/checks/collective/group_shape.c kernels/checks/collective/group_shape.h \
	kernels/checks/collective/local_sums.c \
	kernels/checks/collective/other_atomics.c \
	kernels/checks/collective/sub_group.c \
	kernels/checks/collective/sub_group_layout.c \
	kernels/checks/collective/unadvertised.h \
	kernels/checks/collective/vote.c \
	kernels/checks/collective/work_group.c
KERNEL_FILES += \
	kernels/checks/collective/atomic_contention.cl \
	kernels/checks/collective/atomic_forms.cl \
	kernels/checks/collective/atomics.cl \
	kernels/checks/collective/group_calls.cl \
	kernels/checks/collective/local_sums.cl \
	kernels/checks/collective/local_vote.cl \
	kernels/checks/collective/other_atomics.cl \
	kernels/checks/collective/sub_group_layout.cl \
	kernels/checks/collective/vote.cl

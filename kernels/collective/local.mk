libchecks_a_SOURCES += \
	kernels/collective/atomic_contention.c \
	kernels/collective/atomic_forms.c \
	kernels/collective/atomic_forms.h \
	kernels/collective/atomics.c \
	kernels/collective/checks.def \
	kernels/collective/group_shape.c \
	kernels/collective/group_shape.h \
	kernels/collective/local_sums.c \
	kernels/collective/other_atomics.c \
	kernels/collective/sub_group.c \
	kernels/collective/sub_group_layout.c \
	kernels/collective/team.c \
	kernels/collective/team.h \
	kernels/collective/team_case.c \
	kernels/collective/team_case.h \
	kernels/collective/team_inputs.c \
	kernels/collective/team_inputs.h \
	kernels/collective/team_models.c \
	kernels/collective/team_models.h \
	kernels/collective/unadvertised.h \
	kernels/collective/vote.c \
	kernels/collective/work_group.c
KERNEL_FILES += \
	kernels/collective/atomic_contention.cl \
	kernels/collective/atomic_forms.cl \
	kernels/collective/atomics.cl \
	kernels/collective/local_sums.cl \
	kernels/collective/local_vote.cl \
	kernels/collective/other_atomics.cl \
	kernels/collective/sub_group_layout.cl \
	kernels/collective/team.cl \
	kernels/collective/vote.cl

gpuvet_worker_SOURCES += \
	kernels/collective/checks.def \
	kernels/collective/local_sums.c \
	kernels/collective/vote.c
KERNEL_FILES += \
	kernels/collective/local_sums.cl \
	kernels/collective/local_vote.cl \
	kernels/collective/vote.cl

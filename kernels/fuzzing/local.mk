include fuzz/local.mk
libchecks_a_SOURCES += kernels/fuzzing/generated.c
gpuvet_worker_SOURCES += \
	kernels/fuzzing/batch.c kernels/fuzzing/batch.h \
	kernels/fuzzing/blame.c kernels/fuzzing/blame.h \
	kernels/fuzzing/board.c kernels/fuzzing/board.h \
	kernels/fuzzing/campaign.c kernels/fuzzing/campaign.h \
	kernels/fuzzing/channel.c kernels/fuzzing/channel.h \
	kernels/fuzzing/confirm.c kernels/fuzzing/confirm.h \
	kernels/fuzzing/in_place.c kernels/fuzzing/in_place.h \
	kernels/fuzzing/inquiry.c kernels/fuzzing/inquiry.h kernels/fuzzing/investigate.c \
	kernels/fuzzing/lane.c kernels/fuzzing/lane.h \
	kernels/fuzzing/ledger.c kernels/fuzzing/ledger.h \
	kernels/fuzzing/scratch.c kernels/fuzzing/scratch.h \
	kernels/fuzzing/shrink.c kernels/fuzzing/shrink.h \
	kernels/fuzzing/tester.c kernels/fuzzing/tester.h kernels/fuzzing/tester_process.c

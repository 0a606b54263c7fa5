libharness_a_SOURCES += \
	kernels/shrink/dataflow.c kernels/shrink/dataflow.h \
	kernels/shrink/evidence_worker.c kernels/shrink/evidence_worker.h \
	kernels/shrink/failing_case.c kernels/shrink/failing_case.h \
	kernels/shrink/prune_source.c kernels/shrink/prune_source.h \
	kernels/shrink/reductions.c kernels/shrink/reductions.h \
	kernels/shrink/shrink.c kernels/shrink/shrink.h \
	kernels/shrink/trial.c kernels/shrink/trial.h

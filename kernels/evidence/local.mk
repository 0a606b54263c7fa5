libharness_a_SOURCES += \
	kernels/evidence/bench.c kernels/evidence/bench.h \
	kernels/evidence/cuts.c kernels/evidence/cuts.h \
	kernels/evidence/exhibit.c kernels/evidence/exhibit.h \
	kernels/evidence/inquest.c kernels/evidence/inquest.h \
	kernels/evidence/prune.c kernels/evidence/prune.h \
	kernels/evidence/shrink.c kernels/evidence/shrink.h \
	kernels/evidence/slice.c kernels/evidence/slice.h \
	kernels/evidence/trail.c kernels/evidence/trail.h

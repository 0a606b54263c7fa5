libchecks_a_SOURCES += kernels/floating/stand_ins.c kernels/floating/stand_ins.h

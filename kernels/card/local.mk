libharness_a_SOURCES += \
	kernels/card/card.c kernels/card/card.h \
	kernels/card/kfd.c kernels/card/kfd.h \
	kernels/card/nvml.c kernels/card/nvml.h \
	kernels/card/readings.h \
	kernels/card/strangers.c kernels/card/strangers.h \
	kernels/card/sysfs.c kernels/card/sysfs.h \
	kernels/card/sysfs_card.c kernels/card/sysfs_card.h

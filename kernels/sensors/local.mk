libharness_a_SOURCES += \
	kernels/sensors/card.c kernels/sensors/card.h \
	kernels/sensors/device_keys.c kernels/sensors/device_keys.h \
	kernels/sensors/drm_clients.c kernels/sensors/drm_clients.h \
	kernels/sensors/identity.c kernels/sensors/identity.h \
	kernels/sensors/kfd.c kernels/sensors/kfd.h \
	kernels/sensors/nvml.c kernels/sensors/nvml.h \
	kernels/sensors/nvml_call.c kernels/sensors/nvml_call.h \
	kernels/sensors/nvml_sensors.c kernels/sensors/nvml_sensors.h \
	kernels/sensors/other_users.c kernels/sensors/other_users.h \
	kernels/sensors/pcie_link.c kernels/sensors/pcie_link.h \
	kernels/sensors/readings.h \
	kernels/sensors/sysfs.c kernels/sensors/sysfs.h \
	kernels/sensors/sysfs_card.c kernels/sensors/sysfs_card.h

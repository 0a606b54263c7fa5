/* What a test asks of the layer. It is read from the file that GPUVET_LAYER_PLAN names, when the layer loads:
 *
 *     device type=gpu name=Card%201 uuid=… pci=0000:01:00.0 driver=1.2 platform=…
 *     fault name=hang device=1 only=local_scan once=yes
 *     fault name=slow factor=1.5
 *
 * Values are percent-encoded. With any `device` line, the driver lists just as many devices, in disguise.
 * A fault may be limited to a device, to kernels or programs that contain `only`, and to one firing.
 * With `after=N` it lets its first N chances go by, and with `afterHere=N` the first N in each process.
 * With that and `every=N` it then takes only each Nth chance.
 * The layer notes "loaded", and each fault that fires, in the plan's path with ".log" added. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

size_t plan_device_count(void);
/* NULL if the device's line lacks the key. */
const char *plan_device_setting(size_t device, const char *key);
/* The device that this process has opened. */
void plan_select_device(size_t device);
/* True if the fault is to strike now. `subject` is a kernel's name or a program's text, or NULL. */
bool plan_fires(const char *fault, const char *subject);
/* A number on the line of a fault that strikes now, as in "factor=1.5"; else `fallback`. */
double plan_number(const char *fault, const char *subject, const char *key, double fallback);
void plan_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool plan_load(void);

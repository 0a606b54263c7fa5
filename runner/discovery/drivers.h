/* Finds every device of every OpenCL driver, each driver in a process of its own. */
#pragma once

#include <systemd/sd-event.h>

#include "common/model/device.h"
#include "runner/process/unkillable.h"

typedef enum {
    DRIVER_PENDING, /* has not answered yet */
    DRIVER_OK,
    DRIVER_EMPTY,  /* loads, but lists no device: common, and no fault */
    DRIVER_BROKEN, /* does not load, reports an error, crashes or hangs */
} DriverState;

typedef struct {
    char library[1024];
    DriverState state;
    char problem[512]; /* cause and remedy, for an empty or broken driver */
} DriverReport;

typedef struct {
    Device *devices; /* with distinct ids */
    size_t device_count;
    DriverReport *drivers;
    size_t driver_count;
    bool complete; /* no driver is pending */
} Inventory;

typedef struct Discovery Discovery;

/* Called from the event loop, the last time with `complete` set. If a driver takes over a few seconds, an
 * earlier call gives the other drivers' devices. The callback may close the discovery. */
typedef void DiscoveryCallback(const Inventory *inventory, void *context);

/* SIGCHLD must be blocked in every thread. `timeout_ns` is each driver's time to answer. */
Discovery *discovery_open(sd_event *loop, int64_t timeout_ns, DiscoveryCallback *callback, void *context);
/* The same, but a driver in which an earlier worker is still stuck is reported as broken and not loaded.
 * `stuck` must outlive the discovery. */
Discovery *discovery_open_skipping_stuck(sd_event *loop, int64_t timeout_ns, StuckDrivers *stuck,
                                         DiscoveryCallback *callback, void *context);
/* Kills what still runs, without waiting. Takes NULL. */
void discovery_close(Discovery *discovery);

/* One line on why `selector` finds nothing here, with the remedy. The caller frees it. */
char *inventory_explain_no_device(const Inventory *inventory, const char *selector);
/* An array of {"library", "state", "problem"}. */
json_t *inventory_drivers_to_json(const Inventory *inventory);

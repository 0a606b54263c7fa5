#include "runner/discovery/drivers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "common/util/random.h"
#include "runner/discovery/icd.h"
#include "runner/process/worker.h"

/* Answers that come within this time are listed together, in the drivers' order. */
#define SLOW_DRIVER_NS (5 * NS_PER_SECOND)
/* The time that a worker has to exit after its answer. */
#define EXIT_LIMIT_NS (5 * NS_PER_SECOND)

enum { MAX_DRIVERS = 32 };

typedef struct {
    Discovery *discovery;
    Worker *worker;
    Device *devices; /* found, and not yet in the inventory */
    size_t device_count;
    bool answered;
    char *error;
} Probe;

struct Discovery {
    Inventory inventory;
    Probe *probes; /* one for each of inventory.drivers */
    sd_event_source *report_timer;
    bool reported;
    StuckDrivers *stuck; /* or NULL */
    DiscoveryCallback *callback;
    void *context;
};

static bool on_event(const char *name, const json_t *event, void *context) {
    Probe *probe = context;
    const json_t *devices = json_object_get(event, "devices");
    if (!text_equal(name, "devices") || probe->answered || !json_is_array(devices))
        return false;
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (!device_from_json(json_array_get(devices, i), APPEND(probe->devices, probe->device_count)))
            return false;
    probe->answered = true;
    probe->error = xstrdup(json_get_text(event, "error"));
    worker_set_deadline(probe->worker, EXIT_LIMIT_NS);
    return true;
}

PRINTF_LIKE(3, 4) static void set_state(DriverReport *driver, DriverState state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *problem = xvasprintf(format, arguments);
    va_end(arguments);
    driver->state = state;
    text_copy_line(driver->problem, sizeof driver->problem, problem);
    free(problem);
}

static const char *empty_driver_advice(const char *library) {
    if (strcasestr(library, "rusticl"))
        return "set RUSTICL_ENABLE to the Mesa driver of the card";
    if (strcasestr(library, "pocl"))
        return "give PoCL a writable cache folder in XDG_CACHE_HOME";
    return "if its card is here, check the kernel driver and this user's access to the device nodes";
}

static bool is_complete(const Inventory *inventory) {
    for (size_t i = 0; i < inventory->driver_count; i++)
        if (inventory->drivers[i].state == DRIVER_PENDING)
            return false;
    return true;
}

static void report_soon(Discovery *discovery) {
    sd_event_source_set_time(discovery->report_timer, 0);
    sd_event_source_set_enabled(discovery->report_timer, SD_EVENT_ONESHOT);
}

static void on_end(const WorkerEnd *end, void *context) {
    Probe *probe = context;
    Discovery *discovery = probe->discovery;
    DriverReport *driver = &discovery->inventory.drivers[probe - discovery->probes];
    char *stderr_tail = worker_stderr_tail(end);
    if (!probe->answered) {
        probe->device_count = 0;
        set_state(
            driver, DRIVER_BROKEN,
            "the driver %s %s while listing devices: its worker %s%s; repair it, or remove its .icd file",
            driver->library, end->exit == WORKER_TIMED_OUT ? "hung" : "crashed", end->how, stderr_tail);
        if (end->exit == WORKER_NOT_STARTED)
            set_state(driver, DRIVER_BROKEN, "the worker for %s %s", driver->library, end->how);
    } else if (probe->error) {
        set_state(driver, DRIVER_BROKEN,
                  "the driver %s does not work: %s; repair it, or remove its .icd file", driver->library,
                  probe->error);
    } else if (!probe->device_count) {
        set_state(driver, DRIVER_EMPTY, "the driver %s lists no device; %s", driver->library,
                  empty_driver_advice(driver->library));
    } else {
        driver->state = DRIVER_OK;
    }
    if (end->stuck && discovery->stuck)
        stuck_drivers_add(discovery->stuck, driver->library, end->stuck);
    free(stderr_tail);
    worker_close(probe->worker);
    probe->worker = NULL;
    if (discovery->reported || is_complete(&discovery->inventory))
        report_soon(discovery);
}

static const Device *find_device(const Inventory *inventory, const char *id) {
    for (size_t i = 0; i < inventory->device_count; i++)
        if (text_equal(inventory->devices[i].id, id))
            return &inventory->devices[i];
    return NULL;
}

static void add_device(Inventory *inventory, Device device, const char *library) {
    text_copy_line(device.library, sizeof device.library, library);
    const Device *same_id = find_device(inventory, device.id);
    /* Two .icd files may reach one library by different paths. */
    if (same_id && text_equal(same_id->platform, device.platform) &&
        text_equal(same_id->driver_version, device.driver_version))
        return;
    if (same_id) {
        /* Two releases of one platform, side by side. */
        size_t length = strnlen(device.platform_key, sizeof device.platform_key - 8);
        snprintf(device.platform_key + length, 8, ".%04" PRIx64, hash_text(0, library) & 0xffff);
        device_id_for_key(&device, device_strongest_key(&device), device.id);
    }
    if (!find_device(inventory, device.id))
        *APPEND(inventory->devices, inventory->device_count) = device;
}

static int report_inventory(sd_event_source *source, uint64_t now, void *context) {
    (void)source;
    (void)now;
    Discovery *discovery = context;
    Inventory *inventory = &discovery->inventory;
    for (size_t i = 0; i < inventory->driver_count; i++) {
        Probe *probe = &discovery->probes[i];
        if (inventory->drivers[i].state != DRIVER_OK)
            continue;
        for (size_t d = 0; d < probe->device_count; d++)
            add_device(inventory, probe->devices[d], inventory->drivers[i].library);
        probe->device_count = 0;
    }
    discovery->reported = true;
    inventory->complete = is_complete(inventory);
    discovery->callback(inventory, discovery->context);
    return 0;
}

static DriverReport *add_driver(Inventory *inventory, const char *library) {
    DriverReport *driver = APPEND(inventory->drivers, inventory->driver_count);
    text_copy_line(driver->library, sizeof driver->library, library);
    return driver;
}

Discovery *discovery_open(sd_event *loop, int64_t timeout_ns, DiscoveryCallback *callback, void *context) {
    return discovery_open_skipping_stuck(loop, timeout_ns, NULL, callback, context);
}

Discovery *discovery_open_skipping_stuck(sd_event *loop, int64_t timeout_ns, StuckDrivers *stuck,
                                         DiscoveryCallback *callback, void *context) {
    static const WorkerHandlers handlers = {on_event, on_end};
    Discovery *discovery = xmalloc(sizeof *discovery);
    *discovery = (Discovery){.stuck = stuck, .callback = callback, .context = context};
    uint64_t first_report_at = (uint64_t)(clock_monotonic_ns() + SLOW_DRIVER_NS) / 1000;
    if (sd_event_add_time(loop, &discovery->report_timer, CLOCK_MONOTONIC, first_report_at, 1,
                          report_inventory, discovery) < 0)
        abort(); /* out of memory */

    TextList libraries = {0}, unreadable = {0};
    icd_list(&libraries, &unreadable);
    discovery->probes = xcalloc(libraries.count + unreadable.count, sizeof(Probe));
    for (size_t i = 0; i < libraries.count && i < MAX_DRIVERS; i++) {
        Probe *probe = &discovery->probes[i];
        DriverReport *driver = add_driver(&discovery->inventory, libraries.items[i]);
        pid_t pid = stuck ? stuck_drivers_find(stuck, driver->library) : 0;
        if (pid) {
            set_state(driver, DRIVER_BROKEN,
                      "the driver %s hung while listing devices, and its worker (pid %d) outlived SIGKILL; "
                      "reset the GPU or reboot",
                      driver->library, (int)pid);
            continue;
        }
        probe->discovery = discovery;
        probe->worker = worker_open(loop, libraries.items[i], "devices", NULL, &handlers, probe);
        worker_set_deadline(probe->worker, timeout_ns);
    }
    for (size_t i = MAX_DRIVERS; i < libraries.count; i++)
        set_state(
            add_driver(&discovery->inventory, libraries.items[i]), DRIVER_BROKEN,
            "the driver %s was not asked, since at most %d are; remove the .icd files that are not needed",
            libraries.items[i], MAX_DRIVERS);
    for (size_t i = 0; i < unreadable.count; i++)
        set_state(add_driver(&discovery->inventory, unreadable.items[i]), DRIVER_BROKEN,
                  "%s is empty or cannot be read; its first line must name a driver's library, in under 1024 "
                  "bytes of UTF-8",
                  unreadable.items[i]);
    if (is_complete(&discovery->inventory))
        report_soon(discovery);
    text_list_clear(&libraries);
    text_list_clear(&unreadable);
    return discovery;
}

void discovery_close(Discovery *discovery) {
    if (!discovery)
        return;
    for (size_t i = 0; i < discovery->inventory.driver_count; i++) {
        worker_close(discovery->probes[i].worker);
        free(discovery->probes[i].devices);
        free(discovery->probes[i].error);
    }
    sd_event_source_disable_unref(discovery->report_timer);
    free(discovery->probes);
    free(discovery->inventory.drivers);
    free(discovery->inventory.devices);
    free(discovery);
}

static const DriverReport *first_driver(const Inventory *inventory, DriverState state) {
    for (size_t i = 0; i < inventory->driver_count; i++)
        if (inventory->drivers[i].state == state)
            return &inventory->drivers[i];
    return NULL;
}

char *inventory_explain_no_device(const Inventory *inventory, const char *selector) {
    if (!inventory->driver_count)
        return xasprintf("no OpenCL driver is named in %s; install your GPU's driver and its .icd file, or "
                         "pocl-opencl-icd to try the CPU with --devices all",
                         icd_vendors_path());
    bool wants_gpu = strcasecmp(selector, "gpu") == 0;
    const DriverReport *driver = first_driver(inventory, DRIVER_BROKEN);
    if (!driver && !inventory->device_count)
        driver = first_driver(inventory, DRIVER_EMPTY);
    if (driver && (wants_gpu || !inventory->device_count))
        return xasprintf("no %s was found: %s", wants_gpu ? "GPU" : "device", driver->problem);
    if (!inventory->device_count)
        return xstrdup("no OpenCL driver has answered yet");
    if (wants_gpu)
        return xasprintf(
            "no GPU was found, only '%s'; install the GPU's OpenCL driver and its .icd file, or use "
            "--devices all",
            inventory->devices[0].name);
    return xasprintf("no device matches '%s'; 'gpuvet devices' lists them", selector);
}

json_t *inventory_drivers_to_json(const Inventory *inventory) {
    static const char *const states[] = {"pending", "ok", "empty", "broken"};
    json_t *drivers = json_array();
    for (const DriverReport *driver = inventory->drivers;
         driver < inventory->drivers + inventory->driver_count; driver++)
        json_array_append_new(drivers, json_pack("{so ss so}", "library", json_text(driver->library), "state",
                                                 states[driver->state], "problem",
                                                 json_text_or_null(driver->problem)));
    return drivers;
}

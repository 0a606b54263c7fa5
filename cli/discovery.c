#include "cli/discovery.h"

#include <stdlib.h>
#include <string.h>

#include "cli/loop.h"
#include "common/log.h"
#include "common/selector.h"

typedef struct {
    Discovery *discovery;
    const char *selector;
    bool told_of_delay, done;
} Search;

static void warn_of_drivers(const Inventory *inventory, DriverState state, const char *already_said) {
    for (size_t i = 0; i < inventory->driver_count; i++) {
        const DriverReport *driver = &inventory->drivers[i];
        if (driver->state == state && state == DRIVER_PENDING)
            log_warning("the driver %s has not answered yet; still waiting", driver->library);
        else if (driver->state == state && !(already_said && strstr(already_said, driver->problem)))
            log_warning("%s", driver->problem);
    }
}

static void on_inventory(const Inventory *inventory, void *context) {
    Search *search = context;
    if (!inventory->complete) {
        if (!search->told_of_delay)
            warn_of_drivers(inventory, DRIVER_PENDING, NULL);
        search->told_of_delay = true;
        return;
    }
    Discovery *discovery = search->discovery;
    for (size_t i = 0; i < inventory->device_count; i++)
        if (selector_matches(search->selector, &inventory->devices[i]))
            *APPEND(discovery->devices, discovery->device_count) = inventory->devices[i];
    discovery->drivers = inventory_drivers_to_json(inventory);
    char *why_none =
        discovery->device_count ? NULL : inventory_explain_no_device(inventory, search->selector);
    warn_of_drivers(inventory, DRIVER_BROKEN, why_none);
    if (why_none)
        log_error("%s", why_none);
    free(why_none);
    search->done = true;
}

bool discovery_run(Discovery *discovery, sd_event *loop, const char *selector, int64_t timeout_ns) {
    *discovery = (Discovery){0};
    Search search = {.discovery = discovery, .selector = selector};
    Survey *survey = survey_open(loop, timeout_ns, on_inventory, &search);
    bool complete = loop_wait(loop, &search.done);
    survey_close(survey);
    return complete;
}

void discovery_clear(Discovery *discovery) {
    free(discovery->devices);
    json_decref(discovery->drivers);
    *discovery = (Discovery){0};
}

#include "cli/discovery.h"

#include <stdlib.h>
#include <string.h>

#include "cli/loop.h"
#include "common/log.h"
#include "common/selector.h"

typedef struct {
    Discovery *discovery;
    const char *selector;
    bool warns_of_unlisted, told_of_delay, done;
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

static void select_unlisted(Discovery *discovery, const Inventory *inventory, const char *selector) {
    size_t count;
    discovery->unlisted = bus_find_unlisted(inventory, &count);
    for (size_t i = 0; i < count; i++)
        if (selector_matches(selector, &discovery->unlisted[i].device))
            discovery->unlisted[discovery->unlisted_count++] = discovery->unlisted[i];
}

static char *describe_unlisted(const UnlistedCard *card) {
    return xasprintf("OpenCL does not list the %s at %s: %s", card->device.name, card->device.pci,
                     card->cause);
}

static void explain(const Search *search, const Inventory *inventory) {
    const Discovery *discovery = search->discovery;
    /* A card on the bus tells more than the drivers can. */
    char *why_none = discovery->device_count     ? NULL
                     : discovery->unlisted_count ? describe_unlisted(discovery->unlisted)
                                                 : inventory_explain_no_device(inventory, search->selector);
    warn_of_drivers(inventory, DRIVER_BROKEN, why_none);
    if (why_none && !discovery->unlisted_count)
        log_error("%s", why_none);
    else if (why_none && search->warns_of_unlisted)
        log_error("no GPU can be tested: %s", why_none);
    for (size_t i = why_none ? 1 : 0; search->warns_of_unlisted && i < discovery->unlisted_count; i++) {
        char *description = describe_unlisted(&discovery->unlisted[i]);
        log_warning("%s", description);
        free(description);
    }
    free(why_none);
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
    select_unlisted(discovery, inventory, search->selector);
    explain(search, inventory);
    search->done = true;
}

static bool discover(Search search, sd_event *loop, int64_t timeout_ns) {
    *search.discovery = (Discovery){0};
    Survey *survey = survey_open(loop, timeout_ns, on_inventory, &search);
    bool complete = loop_wait(loop, &search.done);
    survey_close(survey);
    return complete;
}

bool discovery_run(Discovery *discovery, sd_event *loop, const char *selector, int64_t timeout_ns) {
    return discover((Search){.discovery = discovery, .selector = selector, .warns_of_unlisted = true}, loop,
                    timeout_ns);
}

bool discovery_list(Discovery *discovery, sd_event *loop, const char *selector, int64_t timeout_ns) {
    return discover((Search){.discovery = discovery, .selector = selector}, loop, timeout_ns);
}

void discovery_clear(Discovery *discovery) {
    free(discovery->unlisted);
    free(discovery->devices);
    json_decref(discovery->drivers);
    *discovery = (Discovery){0};
}

#include "cli/device_selection.h"

#include <stdlib.h>
#include <string.h>

#include "cli/event_loop.h"
#include "common/model/selector.h"
#include "common/util/log.h"

typedef struct {
    DeviceSelection *selection;
    const char *selector;
    bool warns_of_unlisted, told_of_delay, done;
} DeviceSearch;

static void warn_of_drivers(const Inventory *inventory, DriverState state, const char *already_said) {
    for (size_t i = 0; i < inventory->driver_count; i++) {
        const DriverReport *driver = &inventory->drivers[i];
        if (driver->state == state && state == DRIVER_PENDING)
            log_warning("the driver %s has not answered yet; still waiting", driver->library);
        else if (driver->state == state && !(already_said && strstr(already_said, driver->problem)))
            log_warning("%s", driver->problem);
    }
}

/* A term may name a card that OpenCL does not list. */
static bool find_unmatched(const Inventory *inventory, const UnlistedGpu *unlisted, size_t unlisted_count,
                           const char *selector) {
    size_t count = inventory->device_count + unlisted_count;
    Device *all = xcalloc(count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = i < unlisted_count ? unlisted[i].device : inventory->devices[i - unlisted_count];
    Problem problem;
    bool found = selector_find_unmatched(selector, all, count, &problem);
    if (found)
        log_error("%s", problem.text);
    free(all);
    return found;
}

static void select_unlisted(DeviceSelection *selection, const Inventory *inventory, const char *selector) {
    size_t count;
    selection->unlisted = unlisted_find_gpus(inventory, &count);
    selection->has_unmatched_term = find_unmatched(inventory, selection->unlisted, count, selector);
    for (size_t i = 0; i < count; i++)
        if (selector_matches(selector, &selection->unlisted[i].device))
            selection->unlisted[selection->unlisted_count++] = selection->unlisted[i];
}

static char *describe_unlisted(const UnlistedGpu *card) {
    return xasprintf("OpenCL does not list the %s at %s: %s", card->device.name, card->device.pci,
                     card->cause);
}

static void explain(const DeviceSearch *search, const Inventory *inventory) {
    const DeviceSelection *selection = search->selection;
    /* An unlisted card on the PCI bus is a more useful cause than the drivers' states. */
    char *why_none = selection->device_count     ? NULL
                     : selection->unlisted_count ? describe_unlisted(selection->unlisted)
                                                 : inventory_explain_no_device(inventory, search->selector);
    warn_of_drivers(inventory, DRIVER_BROKEN, why_none);
    bool is_explained = selection->has_unmatched_term && inventory->device_count;
    if (why_none && !selection->unlisted_count && !is_explained)
        log_error("%s", why_none);
    else if (why_none && selection->unlisted_count && search->warns_of_unlisted)
        log_error("no GPU can be tested: %s", why_none);
    for (size_t i = why_none ? 1 : 0; search->warns_of_unlisted && i < selection->unlisted_count; i++) {
        char *description = describe_unlisted(&selection->unlisted[i]);
        log_warning("%s", description);
        free(description);
    }
    free(why_none);
}

static void on_inventory(const Inventory *inventory, void *context) {
    DeviceSearch *search = context;
    if (!inventory->complete) {
        if (!search->told_of_delay)
            warn_of_drivers(inventory, DRIVER_PENDING, NULL);
        search->told_of_delay = true;
        return;
    }
    DeviceSelection *selection = search->selection;
    for (size_t i = 0; i < inventory->device_count; i++)
        if (selector_matches(search->selector, &inventory->devices[i]))
            *APPEND(selection->devices, selection->device_count) = inventory->devices[i];
    for (size_t i = 0; i < inventory->driver_count; i++)
        selection->has_broken_driver |= inventory->drivers[i].state == DRIVER_BROKEN;
    selection->drivers = inventory_drivers_to_json(inventory);
    select_unlisted(selection, inventory, search->selector);
    explain(search, inventory);
    search->done = true;
}

static bool discover(DeviceSearch search, sd_event *loop, int64_t timeout_ns) {
    *search.selection = (DeviceSelection){0};
    Discovery *discovery = discovery_open(loop, timeout_ns, on_inventory, &search);
    bool complete = event_loop_wait(loop, &search.done);
    discovery_close(discovery);
    return complete;
}

bool device_selection_for_run(DeviceSelection *selection, sd_event *loop, const char *selector,
                              int64_t timeout_ns) {
    return discover((DeviceSearch){.selection = selection, .selector = selector, .warns_of_unlisted = true},
                    loop, timeout_ns);
}

bool device_selection_for_listing(DeviceSelection *selection, sd_event *loop, const char *selector,
                                  int64_t timeout_ns) {
    return discover((DeviceSearch){.selection = selection, .selector = selector}, loop, timeout_ns);
}

void device_selection_clear(DeviceSelection *selection) {
    free(selection->unlisted);
    free(selection->devices);
    json_decref(selection->drivers);
    *selection = (DeviceSelection){0};
}

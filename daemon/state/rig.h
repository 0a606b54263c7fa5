/* What the daemon knows of the machine: its devices, drivers, holds and incidents. Nothing here waits, writes
 * or reads a clock. */
#pragma once

#include "common/util/clock.h"
#include "daemon/state/device_record.h"
#include "daemon/state/holds.h"
#include "db/records.h"
#include "runner/discovery/unlisted.h"
#include "settings/config.h"

/* Unknown until the device's driver has answered for the first time. */
typedef enum { PRESENCE_UNKNOWN, PRESENCE_FOUND, PRESENCE_ABSENT } Presence;

typedef struct {
    KnownDevice identity;
    Run *last_run; /* without its results, or NULL; never a rerun */
    DeviceRecord record;
    Presence presence;
    bool selected;
    bool in_virtual_machine; /* it is absent because a guest has its card, and is not selected meanwhile */
    bool awaited;            /* its driver has yet to answer the discovery that is under way */
} RigDevice;

typedef struct {
    const Config *config;
    char kernel[KERNEL_RELEASE_SIZE];
    RigDevice *devices; /* every one seen and not forgotten; a discovery may move the array */
    size_t device_count;
    UnlistedGpu *unlisted;
    size_t unlisted_count;
    Holds holds;
    IncidentList *incidents;

    json_t *drivers;
    TextList driver_problems;
    char *no_device; /* why the last complete discovery found nothing to test, or NULL */
    bool discovered; /* a discovery has been completed */

    Problem storage; /* why writes fail; empty while they succeed */
    size_t lost_runs;
    char *set_aside;   /* says that a corrupt database was moved away at start; or NULL */
    Problem reloading; /* why the last reload failed, or empty */

    LogLines log;                    /* yet to be logged */
    json_t *comparisons, *forgotten; /* arrays, yet to be stored */
} Rig;

#define FOR_EACH_DEVICE(device, rig)                                                                         \
    for (RigDevice * (device) = (rig)->devices; (device) < (rig)->devices + (rig)->device_count; (device)++)

/* `config` must outlive the rig. */
Rig *rig_open(const Config *config, const char *kernel, const Stored *stored);
/* Takes NULL. */
void rig_close(Rig *rig);
/* After a reload. `failure` is NULL if the configuration has changed. */
void rig_take_reload(Rig *rig, const Problem *failure);

RigDevice *rig_find(const Rig *rig, const char *id);
/* Selected and found. */
bool rig_is_testable(const RigDevice *device);
/* The first hold that covers it, or NULL. */
const Hold *rig_hold_on(const Rig *rig, const RigDevice *device);
size_t rig_incident_count(const Rig *rig, const RigDevice *device);

/* Times are in seconds since 1970. */
void rig_take_inventory(Rig *rig, const Inventory *inventory, int64_t now);
/* For a device that is absent. */
void rig_note_virtual_machine(const Rig *rig, RigDevice *device, bool has_its_card);
/* Takes the array. */
void rig_take_unlisted(Rig *rig, UnlistedGpu *gpus, size_t count);
void rig_take_run(Rig *rig, RigDevice *device, const Run *run);
/* Closes its incidents, and moves the later devices down. */
void rig_forget(Rig *rig, RigDevice *device, int64_t now);
/* Closes the incidents that these known defects explain. */
void rig_take_known_defects(Rig *rig, const KnownDefects *defects, int64_t now);

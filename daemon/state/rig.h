/* What the daemon knows of the machine: its devices, drivers, holds and incidents. Nothing here waits, writes
 * or reads a clock. */
#pragma once

#include "common/util/clock.h"
#include "common/util/json_fields.h"
#include "daemon/state/holds.h"
#include "daemon/state/rig_device.h"
#include "runner/discovery/unlisted.h"
#include "settings/config.h"

/* Which kernel is running, and which boot of it. */
typedef struct {
    char kernel[KERNEL_RELEASE_SIZE], boot[40];
} SystemIdentity;

/* Records that may have shown a fault are gone. Until someone acknowledges that, the rig is not ok. */
typedef struct {
    int64_t at; /* 0 if none are */
    char reason[512];
} LostRecords;

extern const Field lost_records_fields[];

typedef struct {
    const Config *config;
    SystemIdentity system;
    RigDevice *devices; /* every one seen and not forgotten; a discovery may move the array */
    size_t device_count;
    UnlistedGpu *unlisted;
    size_t unlisted_count;
    Holds holds;
    IncidentList *incidents;
    json_t *accepted; /* by the id of each entry that `accept` wrote: {"incident", "at", "devices"} */
    LostRecords lost;
    json_t *qualification; /* the summary of the last, as it began or ended; or NULL */

    json_t *drivers;
    TextList driver_problems;
    char *no_device;          /* why the last complete discovery found nothing to test, or NULL */
    Problem selector_problem; /* a term of the setting `devices` matches nothing; or empty */
    Problem wrong_checks;     /* about the user's own checks that cannot run; or empty */
    bool discovered;          /* a discovery has been completed */

    Problem storage; /* why writes fail; empty while they succeed */
    bool is_copied;  /* the recovery copy has what the database lacks */
    size_t lost_runs;
    char *set_aside;                      /* says that a corrupt database was moved away at start; or NULL */
    Problem reloading;                    /* why the last reload failed, or empty */
    Problem log_problem, reading_problem; /* why the kernel's log or the counters cannot be read; or empty */

    LogLines log;                                                /* yet to be logged */
    json_t *comparisons, *forgotten, *readings, *qualifications; /* arrays, yet to be stored */
    /* The settings and the recovery copy must be written: after a command, or a change of the list of
     * devices, a baseline, `accepted`, `lost` or `qualification`. */
    bool unsaved;

    /* Grows with every change. It tells whether a kept status is current, and whether a command is stored. */
    uint64_t revision;
    uint64_t command_revision; /* that of the last command's change */
} Rig;

#define FOR_EACH_DEVICE(device, rig)                                                                         \
    for (RigDevice * (device) = (rig)->devices; (device) < (rig)->devices + (rig)->device_count; (device)++)

/* `config` must outlive the rig. */
Rig *rig_open(const Config *config, const SystemIdentity *system, const Stored *stored, Moment now);
/* Takes NULL. */
void rig_close(Rig *rig);
/* After a reload. `failure` is NULL if the configuration has changed. */
void rig_take_reload(Rig *rig, const Problem *failure);

RigDevice *rig_find(const Rig *rig, const char *id);
/* Selected and found. */
bool rig_is_testable(const RigDevice *device);
/* It is absent, and its driver lists another card at its address. */
bool rig_is_replaced(const Rig *rig, const RigDevice *device);
/* Whether a selected card is absent or unlisted, or no device is found at all. */
bool rig_lacks_card(const Rig *rig);
/* The first hold that covers it, or NULL. */
const Hold *rig_hold_on(const Rig *rig, const RigDevice *device);
/* True, with the problem set, if a term matches no device that was ever seen or is on the bus. */
bool rig_finds_unmatched_term(const Rig *rig, const char *selector, Problem *problem);
size_t rig_incident_count(const Rig *rig, const RigDevice *device);

/* Times are in seconds since 1970. */
void rig_take_inventory(Rig *rig, const Inventory *inventory, int64_t now);
/* For a device that is absent. */
void rig_note_virtual_machine(const Rig *rig, RigDevice *device, bool has_its_card);
/* Takes the array. */
void rig_take_unlisted(Rig *rig, UnlistedGpu *gpus, size_t count);
/* `rerun` is what an incident made the run for, or NULL. */
void rig_take_run(Rig *rig, RigDevice *device, const Run *run, const Rerun *rerun);
/* Takes a reading between runs. */
void rig_take_reading(Rig *rig, RigDevice *device, const SensorReadings *sensors, int64_t now);
/* Accepts a link that is too slow. False if the device has none. */
bool rig_accept_link(Rig *rig, RigDevice *device, int64_t now);
/* Brings the incidents up to date with their symptoms, the devices and the time. */
void rig_judge_incidents(Rig *rig, int64_t now);
/* Closes its incidents, and moves the later devices down. */
void rig_forget(Rig *rig, RigDevice *device, int64_t now);
/* Ends the symptoms that these known defects explain. */
void rig_take_known_defects(Rig *rig, const KnownDefects *defects, int64_t now);
void rig_note_accepted(Rig *rig, const char *entry, int64_t incident, const char *device, int64_t now);
void rig_undo_accepted(Rig *rig, const char *entry);
/* Takes both. Without a record, the summary is stored in its place. */
void rig_keep_qualification(Rig *rig, json_t *summary, json_t *record);
bool rig_is_qualifying(const Rig *rig);
/* False if no records are lost. */
bool rig_acknowledge_loss(Rig *rig);

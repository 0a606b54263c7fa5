/* What the daemon knows of one device: what it stores, and what it has seen since it started. */
#pragma once

#include "daemon/state/device_record.h"
#include "db/records.h"

/* Unknown until the device's driver has answered for the first time. */
typedef enum { PRESENCE_UNKNOWN, PRESENCE_FOUND, PRESENCE_ABSENT } Presence;

typedef struct {
    KnownDevice identity;
    Run *last_run;     /* without its results, or NULL; never a rerun */
    Run *unstored_run; /* the last that a user asked for and that could not be stored, or NULL */
    DeviceRecord record;
    PassHistory passes;
    Presence presence;
    bool selected;
    bool in_virtual_machine; /* it is absent because a guest has its card, and is not selected meanwhile */
    bool awaited;            /* its driver has yet to answer the discovery that is under way */
    bool has_newer_driver;   /* a discovery has found another version since its last run began */

    /* Only card_reports.c uses these. */
    bool is_running;
    bool has_newer_sign; /* than the start of its last run */
    Signs deferred;      /* lines that the run under way may have caused */
    int64_t known_crash_at, sign_stored_at;
} RigDevice;

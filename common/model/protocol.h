/* What a worker and the runner agree on. docs/architecture.md lists the events. */
#pragma once

enum {
    /* Drivers and kernel printf write to the standard streams, so events have a descriptor of their own. */
    PROTOCOL_FD = 3,
    PROTOCOL_MAX_LINE = 8 * 1024 * 1024,
    /* How long a worker may watch a GPU's load before it opens the device. */
    PROTOCOL_LOOK_SECONDS = 2,
};

#define PHASE_OPEN "open"
#define PHASE_BUILD "build"
#define PHASE_PREPARE "prepare"
#define PHASE_LAUNCH "launch"
#define PHASE_READ "read"
#define PHASE_COMPARE "compare"

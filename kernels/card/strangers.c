#include "kernels/card/strangers.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"

/* An idle desktop at its lowest clocks shows up to about 40%. */
enum { HEAVY_LOAD = 50 };
enum { LOOKS_TO_BELIEVE = 2, LOADED_LOOKS_DURING = 7 };
/* A reading covers up to a second and is up to a second old, so the load of an earlier worker is gone by
 * then. */
enum { LOADED_LOOKS_BEFORE = PROTOCOL_LOOK_SECONDS * LOOKS_PER_SECOND };
/* Less than a context takes on a large card, and more than our programs do. */
#define JOB_MEMORY (256 * MEBIBYTE)
#define LEAST_CONTEXT_MEMORY (16 * MEBIBYTE)
/* Over the looks remembered. It cannot keep even the shortest readings heavy for LOADED_LOOKS_DURING. */
#define NEGLIGIBLE_WORK_NS (200 * NS_PER_MS)

Strangers strangers_new(Traits traits) {
    return (Strangers){.traits = traits, .memory_before = UNKNOWN, .memory_floor = UNKNOWN};
}

/* A desktop takes and frees memory as it pleases. */
static bool memory_tells(const Strangers *strangers, const Use *use) {
    return use->used_memory != UNKNOWN && !strangers->traits.display && !use->has_graphics;
}

static UseEvidence judge(Strangers *strangers, int64_t processes, int64_t memory, int64_t load,
                         size_t loaded_looks) {
    strangers->is_held = processes > 0 || memory >= JOB_MEMORY;
    strangers->looks_held = strangers->is_held ? strangers->looks_held + 1 : 0;
    strangers->looks_loaded = load >= HEAVY_LOAD ? strangers->looks_loaded + 1 : 0;
    char *reason = strangers->reason;
    size_t size = sizeof strangers->reason;
    if (processes > 1)
        snprintf(reason, size, "%" PRId64 " other processes are computing on the GPU", processes);
    else if (processes == 1)
        snprintf(reason, size, "another process is computing on the GPU");
    else if (strangers->is_held)
        snprintf(reason, size, "another process holds %" PRId64 " MiB of the GPU's memory",
                 memory / MEBIBYTE);
    else if (strangers->looks_loaded)
        snprintf(reason, size, "another process keeps the GPU at %" PRId64 "%% load", load);
    else
        return SIGHTING_NONE;
    /* An earlier worker's memory may outlast it for a moment too. */
    size_t held_looks = processes > 0 || strangers->has_context ? LOOKS_TO_BELIEVE : LOADED_LOOKS_BEFORE;
    return strangers->looks_held >= held_looks || strangers->looks_loaded >= loaded_looks ? SIGHTING_CERTAIN
                                                                                          : SIGHTING_DOUBTFUL;
}

UseEvidence strangers_look_before(Strangers *strangers, const Use *use) {
    bool is_absolute = strangers->traits.idles_empty && memory_tells(strangers, use);
    strangers->memory_before = use->used_memory;
    /* With no context on the card, load is what an earlier process left behind, and not worth waiting out. */
    bool is_vacant = is_absolute && use->used_memory < LEAST_CONTEXT_MEMORY;
    strangers->working_ns[LOOKS_REMEMBERED - 1] = is_vacant && use->load >= HEAVY_LOAD ? NS_PER_SECOND : 0;
    return judge(strangers, use->processes, is_absolute ? use->used_memory : 0, is_vacant ? 0 : use->load,
                 LOADED_LOOKS_BEFORE);
}

/* How far used memory has risen while this process asked for none. */
static int64_t unexplained_memory(Strangers *strangers, const Use *use, OwnUse own) {
    if (!memory_tells(strangers, use))
        strangers->memory_floor = UNKNOWN;
    else if (own.allocated || strangers->memory_floor == UNKNOWN)
        strangers->memory_floor = use->used_memory;
    else
        strangers->memory_floor = MIN(strangers->memory_floor, use->used_memory);
    return strangers->memory_floor == UNKNOWN ? 0 : use->used_memory - strangers->memory_floor;
}

static int64_t unexplained_load(Strangers *strangers, const Use *use, OwnUse own) {
    strangers->working_ns[strangers->looks++ % LOOKS_REMEMBERED] = own.working_ns;
    int64_t sum_ns = 0;
    for (size_t i = 0; i < LOOKS_REMEMBERED; i++)
        sum_ns += strangers->working_ns[i];
    return sum_ns <= NEGLIGIBLE_WORK_NS ? use->load : 0;
}

UseEvidence strangers_look_during(Strangers *strangers, const Use *use, OwnUse own) {
    strangers->has_context = true;
    /* Processes are counted and not named: in a container the list has the host's ids. */
    bool is_listed = strangers->traits.lists_this_process && use->processes > 0;
    strangers->saw_itself |=
        is_listed ||
        (memory_tells(strangers, use) && use->load != UNKNOWN && strangers->memory_before != UNKNOWN &&
         use->used_memory - strangers->memory_before >= LEAST_CONTEXT_MEMORY);
    return judge(strangers, use->processes - (is_listed ? 1 + own.more_processes : 0),
                 unexplained_memory(strangers, use, own), unexplained_load(strangers, use, own),
                 LOADED_LOOKS_DURING);
}

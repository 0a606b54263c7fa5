#include "kernels/sensors/other_users.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"

/* An idle desktop at its lowest clocks shows up to about 40%. */
enum { HEAVY_LOAD = 50 };
/* A slice beside an idle process keeps the card at 10% or less. */
enum { WAKING_LOAD = 25 };
enum { SAMPLES_TO_CONFIRM = 2, LOADED_SAMPLES_DURING = 7 };
/* A load reading covers up to a second and is up to a second old. After this many samples, an earlier
 * worker's load no longer shows. */
enum { LOADED_SAMPLES_BEFORE = PROTOCOL_LOOK_SECONDS * SAMPLES_PER_SECOND };
/* Less than another job's context takes on a large card, and more than our programs take. */
#define JOB_MEMORY (256 * MEBIBYTE)
#define LEAST_CONTEXT_MEMORY (16 * MEBIBYTE)
/* Our own work, summed over the remembered samples, that is too short to cause LOADED_SAMPLES_DURING samples
 * of heavy load. */
#define NEGLIGIBLE_WORK_NS (200 * NS_PER_MS)

OtherUsers other_users_new(CardTraits traits, ShareMode share) {
    return (OtherUsers){.traits = traits, .share = share, .memory_before = UNKNOWN, .memory_floor = UNKNOWN};
}

/* A desktop allocates memory at any time, so used memory then says nothing about other jobs. */
static bool memory_tells(const OtherUsers *others, const CardUsage *use) {
    return use->used_memory != UNKNOWN && !others->traits.display && !use->has_graphics;
}

static UseEvidence weigh_sample(OtherUsers *others, int64_t processes, int64_t memory, int64_t load,
                                size_t loaded_samples) {
    others->is_held = processes > 0 || memory >= JOB_MEMORY;
    others->samples_held = others->is_held ? others->samples_held + 1 : 0;
    others->samples_loaded =
        load >= (others->share ? WAKING_LOAD : HEAVY_LOAD) ? others->samples_loaded + 1 : 0;
    char *reason = others->reason;
    size_t size = sizeof others->reason;
    if (processes > 1)
        snprintf(reason, size, "%" PRId64 " other processes are computing on the GPU", processes);
    else if (processes == 1)
        snprintf(reason, size, "another process is computing on the GPU");
    else if (others->is_held)
        snprintf(reason, size, "another process holds %" PRId64 " MiB of the GPU's memory",
                 memory / MEBIBYTE);
    else if (others->samples_loaded)
        snprintf(reason, size, "another process keeps the GPU at %" PRId64 "%% load", load);
    else
        return USE_NONE;
    /* An earlier worker's memory may outlast it for a moment too. */
    size_t held_samples = processes > 0 || others->has_context ? SAMPLES_TO_CONFIRM : LOADED_SAMPLES_BEFORE;
    return others->samples_held >= held_samples || others->samples_loaded >= loaded_samples ? USE_CERTAIN
                                                                                            : USE_POSSIBLE;
}

UseEvidence other_users_sample_before(OtherUsers *others, const CardUsage *use) {
    bool is_absolute = others->traits.idles_empty && memory_tells(others, use);
    others->memory_before = use->used_memory;
    if (others->share) {
        others->residents = MAX(use->processes, 0);
        return USE_NONE;
    }
    /* With no context on the card, load is what an earlier process left behind, and not worth waiting out. */
    bool is_vacant = is_absolute && use->used_memory < LEAST_CONTEXT_MEMORY;
    others->working_ns[SAMPLES_REMEMBERED - 1] = is_vacant && use->load >= HEAVY_LOAD ? NS_PER_SECOND : 0;
    return weigh_sample(others, use->processes, is_absolute ? use->used_memory : 0, is_vacant ? 0 : use->load,
                        LOADED_SAMPLES_BEFORE);
}

/* How far used memory has risen while this process asked for none. */
static int64_t unexplained_memory(OtherUsers *others, const CardUsage *use, OwnUsage own) {
    if (!memory_tells(others, use))
        others->memory_floor = UNKNOWN;
    else if (own.allocated || others->memory_floor == UNKNOWN)
        others->memory_floor = use->used_memory;
    else
        others->memory_floor = MIN(others->memory_floor, use->used_memory);
    return others->memory_floor == UNKNOWN ? 0 : use->used_memory - others->memory_floor;
}

static int64_t unexplained_load(OtherUsers *others, const CardUsage *use, OwnUsage own) {
    others->working_ns[others->samples++ % SAMPLES_REMEMBERED] = own.working_ns;
    int64_t sum_ns = 0;
    for (size_t i = 0; i < SAMPLES_REMEMBERED; i++)
        sum_ns += others->working_ns[i];
    return sum_ns <= NEGLIGIBLE_WORK_NS ? use->load : 0;
}

UseEvidence other_users_sample_during(OtherUsers *others, const CardUsage *use, OwnUsage own) {
    others->has_context = true;
    /* Processes are counted and not named: in a container the list has the host's ids. */
    bool is_listed = others->traits.lists_this_process && use->processes > 0;
    others->saw_itself |=
        is_listed || (memory_tells(others, use) && use->load != UNKNOWN && others->memory_before != UNKNOWN &&
                      use->used_memory - others->memory_before >= LEAST_CONTEXT_MEMORY);
    int64_t processes = use->processes - (is_listed ? 1 + own.more_processes : 0) - others->residents,
            memory = unexplained_memory(others, use, own);
    if (others->share)
        return weigh_sample(others, processes, memory, others->share == SHARE_IDLE ? use->load : 0,
                            SAMPLES_TO_CONFIRM);
    return weigh_sample(others, processes, memory, unexplained_load(others, use, own), LOADED_SAMPLES_DURING);
}

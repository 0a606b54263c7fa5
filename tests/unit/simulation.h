/* A rig with imaginary cards and a simulated clock, driven as the loop drives a real one. */
#pragma once

#include "daemon/health/rig_verdict.h"
#include "daemon/notify/queue.h"
#include "daemon/schedule/scheduler.h"
#include "tests/unit/samples.h"

enum {
    SIMULATED_CARDS = 4,
    SIMULATED_INTERVAL = 900,
    SIMULATED_START = 1798193700 /* 2026-12-25T10:15:00Z */
};

typedef struct {
    Device device;
    bool present, busy;
    const char *outcomes;      /* of its next runs, as for sample_run */
    const char *deep_outcomes; /* or NULL, if they are the same in deep */
    uint64_t wrong_output;     /* the hash of its wrong answers */
    bool passes_unoptimised;
    double bandwidth; /* reported if it is not 0 */
    int64_t power_limit_w;
    size_t runs[PROFILE_COUNT], reruns;
} SimulatedCard;

typedef struct {
    Config config;
    Rig *rig;
    Scheduler scheduler;
    NotifyQueue queue;
    Moment now;
    SimulatedCard cards[SIMULATED_CARDS];             /* acme-a to acme-d */
    json_t *memories, *passes, *incidents, *settings; /* what a database would hold; the first three by id */
    json_t *recovery;                                 /* the newest recovery copy */
    uint64_t file_hash; /* unless it is 0, every check is the user's own, from this file */
    Run *unapplied_run; /* of the first card: it was stored just before the next restart, which takes it */
    int64_t last_run_id;
    Random random;
} Simulation;

/* The first `present` cards are there, and pass. It must not be moved. */
void simulation_open(Simulation *simulation, size_t present);
void simulation_close(Simulation *simulation);
/* Gives every card that version of the driver. */
void simulation_upgrade(Simulation *simulation, const char *version);
/* Keeps only what has been stored. */
void simulation_restart(Simulation *simulation);

/* Gives its results the present `file_hash`. */
void simulation_mark_file(const Simulation *simulation, Run *run);

/* Ends the runs in progress, starts those that are due, and lets the time pass. */
void simulation_step(Simulation *simulation, int64_t seconds);
void simulation_run_for(Simulation *simulation, int64_t seconds);
/* Until the card has made so many more quick runs. */
void simulation_run_quick(Simulation *simulation, size_t card, size_t runs);

/* NULL until it has been seen. */
RigDevice *simulation_device(const Simulation *simulation, size_t card);
DeviceSchedule *simulation_schedule(const Simulation *simulation, size_t card);
/* Its oldest open one, or NULL. */
const Incident *simulation_incident(const Simulation *simulation, size_t card);
/* As `gpuvet clear --devices` does. */
void simulation_clear_incidents(Simulation *simulation, size_t card);
Verdict simulation_verdict(const Simulation *simulation, size_t card);
void simulation_assert(const Simulation *simulation, size_t card, State state, const char *reason);

/* A test whose body gets `rig`, a simulation with so many cards. */
#define SIMULATED(name, cards)                                                                               \
    static void name##_in(Simulation *rig);                                                                  \
    TEST(name) {                                                                                             \
        Simulation simulation;                                                                               \
        simulation_open(&simulation, cards);                                                                 \
        name##_in(&simulation);                                                                              \
        simulation_close(&simulation);                                                                       \
    }                                                                                                        \
    static void name##_in(Simulation *rig)

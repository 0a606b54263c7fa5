/* One of a campaign's processes. It makes programs, has its tester run them, and looks into the faults. It
 * tells the campaign `opened` or `not_opened`, and then each `fault`; one that it
 * sets out to reduce is `pending` first. */
#pragma once

#include "kernels/fuzzing/batch.h"
#include "kernels/fuzzing/board.h"

typedef struct {
    const Device *device;
    uint64_t seed;
    uint64_t program_limit; /* or 0 */
    int64_t limit_ns;       /* for one build or launch */
    const json_t *retried;  /* if set, the evidence of the one fault to try again */
    const char *retried_variant;
    bool reduces_hangs; /* also on a GPU */
    bool unoptimised;   /* for that try */
} Mission;

typedef struct {
    const Mission *mission;
    Board *board;
    Channel *campaign;
    Tester tester;
    int64_t end_ns;
    uint64_t right; /* programs */
    bool has_display;
} Lane;

/* Waits for the campaign's `go`, and works until the time in it is up. */
void lane_work(const Mission *mission, Board *board, Channel *campaign, const char *cache);
bool lane_has_time(const Lane *lane);
/* Whether hangs must be avoided: a GPU that hangs may freeze a desktop, or need a reset. */
bool lane_spares_gpu(const Lane *lane);
/* Takes the result. */
void lane_report(Lane *lane, Result fault, uint64_t traits);

/* A fault that showed in a batch. */
typedef struct {
    const Batch *batch;
    size_t which;
    const Program *program;
    uint64_t seed;
} Suspect;

/* Finds out whether the fault repeats, reduces it if so, and reports it. Takes the result. */
void investigate(Lane *lane, Suspect suspect, Result fault);

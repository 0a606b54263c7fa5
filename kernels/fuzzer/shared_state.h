/* The memory that all processes of a fuzz run share. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_FINDINGS = 64 };

typedef struct {
    _Atomic uint64_t drawn, started;          /* programs generated; programs put into a batch */
    _Atomic uint64_t right, values, reducing; /* programs that passed; their values; reduction trials */
    _Atomic uint64_t right_at_unrepeated;     /* `right` at the last fault that did not repeat */
    _Atomic bool is_over;
    _Atomic bool is_turn_taken;
    _Atomic unsigned turns_wanted; /* how many jobs hold the turn or wait for it */
    _Atomic int64_t hung_ns;       /* when a kernel was last known to hang the GPU, or 0 */
    struct {
        _Atomic uint64_t constructs, weight;
    } findings[MAX_FINDINGS];
} SharedState;

/* Zeroed, and shared with the processes that are forked later. Returns NULL if there is no memory. */
SharedState *shared_state_open(void);
void shared_state_close(SharedState *shared);
/* Whether to test a program with these constructs. One that has all the constructs of a finding would
 * probably show the same bug, so the more often that bug has been found, the fewer such programs
 * are tested. */
bool shared_state_wants(const SharedState *shared, uint64_t constructs, uint64_t random_number);

/* Records a fault that did not repeat, and that came when `right` programs had passed. Returns how many
 * passed between it and the fault recorded before, whichever came first. */
uint64_t shared_state_note_unrepeated(SharedState *shared, uint64_t right);

/* A kernel that hangs a GPU may also stall other jobs' kernels, so only the job that holds the turn may retry
 * such a fault. */
void shared_state_take_turn(SharedState *shared);
void shared_state_end_turn(SharedState *shared);
/* Waits until no job holds the turn or wants it. */
void shared_state_await_turns(const SharedState *shared);

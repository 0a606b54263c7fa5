/* What all processes of a campaign share. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_FINDINGS = 64 };

typedef struct {
    _Atomic uint64_t drawn, started; /* numbers of programs given out; those that went into a batch */
    _Atomic uint64_t right, values, reducing; /* programs and their values; kernels tried for reductions */
    _Atomic uint64_t right_at_unrepeated;     /* `right` when a fault last left the card in doubt */
    _Atomic bool is_over;
    _Atomic bool is_turn_taken;
    _Atomic unsigned turns_wanted; /* by lanes that have the turn or wait for it */
    _Atomic int64_t hung_ns;       /* when a kernel was last known to hang the GPU, or 0 */
    struct {
        _Atomic uint64_t constructs, weight;
    } findings[MAX_FINDINGS];
} SharedState;

/* Zeroed, and shared with the processes that are forked later. NULL if there is no memory. */
SharedState *shared_state_open(void);
void shared_state_close(SharedState *shared);
/* A program with all the traits of a finding would most likely show that again. The more often it has been
 * found, the fewer such programs are tested. `random_number` is a random number. */
bool shared_state_wants(const SharedState *shared, uint64_t constructs, uint64_t random_number);

/* A fault that came when `right` programs were right has left the card in doubt. Gives how many were right
 * between it and the last one noted, which another lane may have met later. */
uint64_t shared_state_note_unrepeated(SharedState *shared, uint64_t right);

/* A kernel that hangs a GPU may take those of other lanes with it, so lanes look into such faults in turn. */
void shared_state_take_turn(SharedState *shared);
void shared_state_end_turn(SharedState *shared);
/* Until no lane has or wants the turn. */
void shared_state_await_turns(const SharedState *shared);

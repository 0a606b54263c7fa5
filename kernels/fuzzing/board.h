/* What all processes of a campaign share. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_FINDINGS = 64 };

typedef struct {
    _Atomic uint64_t drawn, started; /* numbers of programs given out; those that went into a batch */
    _Atomic uint64_t right, values, reducing; /* programs and their values; kernels tried for reductions */
    _Atomic uint64_t right_at_doubt;          /* `right` when a fault last left the card in doubt */
    _Atomic bool is_over;
    _Atomic bool is_turn_taken;
    _Atomic unsigned turns_wanted; /* by lanes that have the turn or wait for it */
    _Atomic int64_t hung_ns;       /* when a kernel was last known to hang the GPU, or 0 */
    struct {
        _Atomic uint64_t traits, weight;
    } findings[MAX_FINDINGS];
} Board;

/* Zeroed, and shared with the processes that are forked later. NULL if there is no memory. */
Board *board_open(void);
void board_close(Board *board);
/* A program with all the traits of a finding would most likely show that again. The more often it has been
 * found, the fewer such programs are tested. `luck` is a random number. */
bool board_wants(const Board *board, uint64_t traits, uint64_t luck);

/* A fault that came when `right` programs were right has left the card in doubt. Gives how many were right
 * between it and the last one noted, which another lane may have met later. */
uint64_t board_note_doubt(Board *board, uint64_t right);

/* A kernel that hangs a GPU may take those of other lanes with it, so lanes look into such faults in turn. */
void board_take_turn(Board *board);
void board_end_turn(Board *board);
/* Until no lane has or wants the turn. */
void board_await_turns(const Board *board);

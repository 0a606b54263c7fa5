#include "kernels/fuzzing/board.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>

#include "common/util/clock.h"

/* Longer than any reduction: the lane that has the turn must have died. */
#define LONGEST_WAIT_NS (10 * 60 * NS_PER_SECOND)
enum { LONGEST_ODDS = 200 };

Board *board_open(void) {
    Board *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return board == MAP_FAILED ? NULL : board;
}

void board_close(Board *board) {
    munmap(board, sizeof *board);
}

bool board_wants(const Board *board, uint64_t traits, uint64_t luck) {
    uint64_t odds = 1;
    for (size_t i = 0; i < MAX_FINDINGS; i++) {
        uint64_t weight = board->findings[i].weight;
        if (!(board->findings[i].traits & ~traits))
            odds += 4 * weight * weight;
    }
    return luck % MIN(odds, LONGEST_ODDS) == 0;
}

/* False once it has waited for too long. */
static bool wait_a_moment(int64_t since_ns) {
    nanosleep(&(struct timespec){.tv_nsec = 20 * NS_PER_MS}, NULL);
    return clock_monotonic_ns() - since_ns < LONGEST_WAIT_NS;
}

uint64_t board_note_doubt(Board *board, uint64_t right) {
    uint64_t other = atomic_exchange(&board->right_at_doubt, right);
    return MAX(right, other) - MIN(right, other);
}

void board_take_turn(Board *board) {
    board->turns_wanted++;
    for (int64_t since_ns = clock_monotonic_ns();
         atomic_exchange(&board->is_turn_taken, true) && wait_a_moment(since_ns);)
        continue;
}

void board_end_turn(Board *board) {
    board->is_turn_taken = false;
    board->turns_wanted--;
}

void board_await_turns(const Board *board) {
    for (int64_t since_ns = clock_monotonic_ns(); board->turns_wanted && wait_a_moment(since_ns);)
        continue;
}

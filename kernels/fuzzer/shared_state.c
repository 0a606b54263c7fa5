#include "kernels/fuzzer/shared_state.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>

#include "common/util/clock.h"

/* Longer than any reduction: the job that has the turn must have died. */
#define LONGEST_WAIT_NS (10 * 60 * NS_PER_SECOND)
enum { LONGEST_ODDS = 200 };

SharedState *shared_state_open(void) {
    SharedState *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return shared == MAP_FAILED ? NULL : shared;
}

void shared_state_close(SharedState *shared) {
    munmap(shared, sizeof *shared);
}

bool shared_state_wants(const SharedState *shared, uint64_t constructs, uint64_t random_number) {
    uint64_t odds = 1;
    for (size_t i = 0; i < MAX_FINDINGS; i++) {
        uint64_t weight = shared->findings[i].weight;
        if (!(shared->findings[i].constructs & ~constructs))
            odds += 4 * weight * weight;
    }
    return random_number % MIN(odds, LONGEST_ODDS) == 0;
}

/* Returns false once it has waited for too long. */
static bool wait_a_moment(int64_t since_ns) {
    nanosleep(&(struct timespec){.tv_nsec = 20 * NS_PER_MS}, NULL);
    return clock_monotonic_ns() - since_ns < LONGEST_WAIT_NS;
}

uint64_t shared_state_note_unrepeated(SharedState *shared, uint64_t right) {
    uint64_t other = atomic_exchange(&shared->right_at_unrepeated, right);
    return MAX(right, other) - MIN(right, other);
}

void shared_state_take_turn(SharedState *shared) {
    shared->turns_wanted++;
    for (int64_t since_ns = clock_monotonic_ns();
         atomic_exchange(&shared->is_turn_taken, true) && wait_a_moment(since_ns);)
        continue;
}

void shared_state_end_turn(SharedState *shared) {
    shared->is_turn_taken = false;
    shared->turns_wanted--;
}

void shared_state_await_turns(const SharedState *shared) {
    for (int64_t since_ns = clock_monotonic_ns(); shared->turns_wanted && wait_a_moment(since_ns);)
        continue;
}

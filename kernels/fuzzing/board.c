#include "kernels/fuzzing/board.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/param.h>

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

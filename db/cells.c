#include "db/cells.h"

/* Far more than there are. A damaged id must not make a row grow without end. */
enum { MAX_CHECKS = 16384 };

char cells_letter(Outcome outcome, bool known) {
    return (char)(known && outcome_is_fault(outcome) ? 'k' : *outcome_name(outcome));
}

unsigned cells_rank(char letter) {
    static const uint8_t gravity[256] = {
        ['f'] = 8, ['c'] = 7, ['t'] = 6, ['e'] = 5, ['k'] = 4, ['p'] = 3, ['b'] = 2, ['s'] = 1};
    return gravity['f'] - gravity[(uint8_t)letter];
}

void cells_put(Text *cells, int64_t check, char letter) {
    if (check < 1 || check > MAX_CHECKS)
        return;
    while (cells->length < (size_t)check)
        text_append(cells, &(char){CELL_NOT_RUN}, 1);
    if (cells_rank(letter) < cells_rank(cells->bytes[check - 1]))
        cells->bytes[check - 1] = letter;
}

void cells_merge(Text *cells, const char *other) {
    for (int64_t i = 0; other && other[i]; i++)
        cells_put(cells, i + 1, other[i]);
}

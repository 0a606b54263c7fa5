#include "db/outcome_row.h"

/* Far more checks than exist. The limit keeps a damaged id from making a huge row. */
enum { MAX_CHECKS = 16384 };

char outcome_row_letter(Outcome outcome, bool known) {
    return (char)(known && outcome_is_fault(outcome) ? 'k' : *outcome_name(outcome));
}

unsigned outcome_row_rank(char letter) {
    static const uint8_t severity[256] = {
        ['f'] = 8, ['c'] = 7, ['t'] = 6, ['e'] = 5, ['k'] = 4, ['p'] = 3, ['b'] = 2, ['s'] = 1};
    return severity['f'] - severity[(uint8_t)letter];
}

void outcome_row_put(Text *cells, int64_t check, char letter) {
    if (check < 1 || check > MAX_CHECKS)
        return;
    while (cells->length < (size_t)check)
        text_append(cells, &(char){OUTCOME_ROW_NOT_RUN}, 1);
    if (outcome_row_rank(letter) < outcome_row_rank(cells->bytes[check - 1]))
        cells->bytes[check - 1] = letter;
}

void outcome_row_merge(Text *cells, const char *other) {
    for (int64_t i = 0; other && other[i]; i++)
        outcome_row_put(cells, i + 1, other[i]);
}

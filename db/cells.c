#include "db/cells.h"

#include <stdlib.h>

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

static void add_row(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    Text *cells = sqlite3_aggregate_context(context, sizeof *cells);
    const unsigned char *word = sqlite3_value_text(arguments[1]);
    if (!cells)
        sqlite3_result_error_nomem(context);
    else if (word)
        cells_put(cells, sqlite3_value_int64(arguments[0]), (char)*word);
}

static void give_cells(sqlite3_context *context) {
    Text *cells = sqlite3_aggregate_context(context, 0);
    if (cells)
        sqlite3_result_text(context, text_take(cells), -1, free);
}

int cells_register(sqlite3 *connection) {
    return sqlite3_create_function(connection, "cells", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, NULL,
                                   add_row, give_cells);
}

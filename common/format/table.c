#include "common/format/table.h"

#include <stdlib.h>

enum { COLUMN_GAP = 2 };

typedef struct {
    char *string;
    Style style;
} Piece;

typedef struct {
    Piece *cells, *notes;
    size_t cell_count, note_count;
} Row;

struct Table {
    const TableColumn *columns;
    size_t column_count;
    size_t *widths;
    Row *rows; /* the first holds the headings */
    size_t row_count;
};

Table *table_open(const TableColumn *columns, size_t column_count) {
    Table *table = xmalloc(sizeof *table);
    *table = (Table){.columns = columns,
                     .column_count = column_count,
                     .widths = xcalloc(column_count, sizeof(size_t)),
                     .rows = xcalloc(1, sizeof(Row)),
                     .row_count = 1};
    for (size_t i = 0; i < column_count; i++)
        table_cell(table, STYLE_DIM, "%s", columns[i].heading);
    return table;
}

static void free_pieces(Piece *pieces, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(pieces[i].string);
    free(pieces);
}

void table_close(Table *table) {
    for (size_t i = 0; i < table->row_count; i++) {
        free_pieces(table->rows[i].cells, table->rows[i].cell_count);
        free_pieces(table->rows[i].notes, table->rows[i].note_count);
    }
    free(table->rows);
    free(table->widths);
    free(table);
}

void table_cell(Table *table, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *raw = xvasprintf(format, arguments);
    va_end(arguments);
    Text clean = {0};
    display_add(&clean, (Display){0}, STYLE_PLAIN, raw);
    free(raw);
    Piece cell = {text_take(&clean), style};

    Row *row = &table->rows[table->row_count - 1];
    if (row->cell_count == table->column_count || row->note_count)
        row = APPEND(table->rows, table->row_count);
    size_t width = display_width(cell.string);
    if (width > table->widths[row->cell_count])
        table->widths[row->cell_count] = width;
    *APPEND(row->cells, row->cell_count) = cell;
}

void table_note(Table *table, Style style, const char *format, ...) {
    Row *row = &table->rows[table->row_count - 1];
    va_list arguments;
    va_start(arguments, format);
    *APPEND(row->notes, row->note_count) = (Piece){xvasprintf(format, arguments), style};
    va_end(arguments);
}

static void render_row(const Table *table, const Row *row, Display display, Text *out) {
    size_t spaces = 0; /* written only before more text, so that no line ends in blanks */
    for (size_t i = 0; i < row->cell_count; i++) {
        const Piece *cell = &row->cells[i];
        size_t slack = table->widths[i] - display_width(cell->string);
        size_t before = table->columns[i].align == ALIGN_RIGHT ? slack : 0;
        spaces += before;
        if (*cell->string) {
            text_printf(out, "%*s", (int)spaces, "");
            display_add(out, display, cell->style, cell->string);
            spaces = 0;
        }
        spaces += slack - before + COLUMN_GAP;
    }
    text_add(out, "\n");
    for (size_t i = 0; i < row->note_count; i++)
        display_paragraph(out, display, row->notes[i].style, table->widths[0] + COLUMN_GAP,
                          row->notes[i].string);
}

void table_render(const Table *table, Display display, Text *out) {
    for (size_t i = 0; i < table->row_count; i++)
        render_row(table, &table->rows[i], display, out);
}

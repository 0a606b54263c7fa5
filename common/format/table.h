/* Text tables, aligned by display width. Cells go through text_clean, so they may hold a driver's raw text.
 */
#pragma once

#include "common/format/display.h"

typedef struct {
    const char *heading;
    enum { ALIGN_LEFT, ALIGN_RIGHT } align;
} TableColumn;

typedef struct Table Table;

/* `columns` must outlive the table. */
NEVER_NULL Table *table_open(const TableColumn *columns, size_t column_count);
void table_close(Table *table);
/* Fills the next cell, row by row. */
void table_cell(Table *table, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Ends the row and adds a paragraph below it, under the second column. It widens no column. */
void table_note(Table *table, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Notes wrap to the display; rows are never cut. */
void table_render(const Table *table, Display display, Text *out);

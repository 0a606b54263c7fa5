/* The columns of an export, and how its rows are written. */
#pragma once

#include "db/export.h"

typedef enum { EXPORT_DAY, EXPORT_RESULT } ExportKind;

/* The columns of a kind, for a SELECT from the tables that export.c joins. The caller frees it. */
char *export_format_columns(ExportKind kind);
/* What comes before the days, between them and the results, and after those. */
void export_format_open(ExportFormat format, Text *out);
void export_format_turn(ExportFormat format, Text *out);
void export_format_close(ExportFormat format, Text *out);
void export_format_row(ExportFormat format, ExportKind kind, Statement *row, bool is_first, Text *out);

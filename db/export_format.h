/* The columns of an export, and how its rows are written. */
#pragma once

#include "db/sql.h"

typedef enum { EXPORT_CSV, EXPORT_JSON } ExportFormat;
typedef enum { EXPORT_DAY, EXPORT_RESULT } ExportKind;

/* The columns of a kind, for a SELECT from the tables that export.c joins. The caller frees it. */
char *export_format_columns(ExportKind kind);
/* These write the text before the days, between the days and the results, and after the results. */
void export_format_open(ExportFormat format, Text *out);
void export_format_separator(ExportFormat format, Text *out);
void export_format_close(ExportFormat format, Text *out);
void export_format_row(ExportFormat format, ExportKind kind, Statement *row, bool is_first, Text *out);

/* The history as a table, a page at a time: the summaries of the days that are rolled up, and then every
 * result that is kept, each oldest first. */
#pragma once

#include "db/sql.h"

typedef enum { EXPORT_CSV, EXPORT_JSON } ExportFormat;

/* An empty list stands for all. Times are seconds since 1970, and both ends are included. */
typedef struct {
    ExportFormat format;
    TextList devices; /* ids */
    TextList checks;  /* names, families and globs */
    int64_t from, to, now;
} ExportOrder;

/* A zeroed one is at the start. */
typedef struct {
    enum { EXPORT_AT_START, EXPORT_IN_DAYS, EXPORT_IN_RESULTS, EXPORT_AT_END } part;
    int64_t time, id;   /* of the last day or run that was written */
    int64_t newest_run; /* at the start, so that the export ends however many more are stored */
    bool has_rows;      /* in this part */
} ExportCursor;

/* Adds the next page, which may be empty. It is one short transaction; on false, `sql` holds the cause. */
bool export_write_page(Sql *sql, const ExportOrder *order, ExportCursor *cursor, Text *out);

/* Exports the history a page at a time: first the summaries of days whose runs have expired, then every
 * stored result, each oldest first. */
#pragma once

#include "db/export_format.h"

/* An empty list selects all. Times are seconds since 1970, and both ends are included. */
typedef struct {
    ExportFormat format;
    TextList devices; /* ids */
    TextList checks;  /* names, families and globs */
    int64_t from, to, now;
    const char *outcome; /* of the runs, or NULL for any. A day has none, so this leaves the days out. */
} ExportRequest;

/* A zeroed one is at the start. */
typedef struct {
    enum { EXPORT_AT_START, EXPORT_IN_DAYS, EXPORT_IN_RESULTS, EXPORT_AT_END } part;
    int64_t time, id;   /* of the last day or run that was written */
    int64_t newest_run; /* when the export began; later runs are left out, so that it ends */
    bool has_rows;      /* in this part */
} ExportCursor;

/* Adds the next page, which may be empty. It is one short transaction; on false, `sql` holds the cause. */
bool export_write_page(Sql *sql, const ExportRequest *request, ExportCursor *cursor, Text *out);

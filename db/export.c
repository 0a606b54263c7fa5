#include "db/export.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "db/days.h"
#include "db/period.h"

/* A page ends once either limit is reached, so that other queries never wait long. */
enum { PAGE_BYTES = 128 * 1024, PAGE_DAYS_OR_RUNS = 64 };

#define IS_LISTED(column, list) "(" list " IS NULL OR " column " IN (SELECT value FROM json_each(" list ")))"
/* Rows after the cursor (time ?1, id ?2), up to the time ?3, of the devices ?4. */
#define NEXT(time)                                                                                           \
    " WHERE " time " BETWEEN ?1 AND ?3 AND (" time " > ?1 OR id > ?2) AND " IS_LISTED("+device", "?4")

static bool is_wanted(const TextList *globs, const char *check) {
    size_t family = strcspn(check, ".");
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], check, FNM_CASEFOLD) == 0 ||
            (strlen(globs->items[i]) == family && strncasecmp(globs->items[i], check, family) == 0))
            return true;
    return false;
}

/* The names of the checks that match; NULL if there are no globs, which selects all. */
static json_t *list_checks(Sql *sql, const TextList *globs) {
    if (!globs->count)
        return NULL;
    json_t *names = json_array();
    Statement rows = sql_prepare(sql, "SELECT name FROM checks");
    while (sql_step(&rows)) {
        const char *name = sql_read_text(&rows);
        if (name && is_wanted(globs, name))
            json_array_append_new(names, json_text(name));
    }
    sql_finish(&rows);
    return names;
}

/* The end of the last day that may have lost runs. */
static int64_t end_of_roll_up(const ExportRequest *request) {
    return days_start(period_retention_start(request->now)) + SECONDS_PER_DAY;
}

static Statement select_next(Sql *sql, const ExportRequest *request, const ExportCursor *cursor) {
    bool of_days = cursor->part == EXPORT_IN_DAYS;
    int64_t last_day = end_of_roll_up(request) - 1;
    json_t *devices = request->devices.count ? json_text_list(&request->devices) : NULL;
    Statement rows = sql_prepare(
        sql, of_days
                 ? "SELECT start, id FROM days" NEXT("start") " ORDER BY start, id"
                 : "SELECT finished, id FROM runs" NEXT(
                       "finished") " AND +id <= ?5 AND (?6 IS NULL OR +outcome = ?6) ORDER BY finished, id");
    sql_bind_integer(&rows, cursor->time);
    sql_bind_integer(&rows, cursor->id);
    sql_bind_integer(&rows, of_days && last_day < request->to ? last_day : request->to);
    sql_bind_json(&rows, devices);
    if (!of_days) {
        sql_bind_integer(&rows, cursor->newest_run);
        sql_bind_text(&rows, request->outcome);
    }
    json_decref(devices);
    return rows;
}

/* The caller binds the first parameter: the id of the day or the run. */
static Statement select_rows(Sql *sql, const ExportRequest *request, ExportKind kind) {
    char *columns = export_format_columns(kind);
    char *text =
        kind == EXPORT_DAY
            ? xasprintf("SELECT %s FROM days d CROSS JOIN day_checks c ON day = d.id CROSS JOIN checks ON "
                        "checks.id = check_id"
                        " WHERE d.id = ?1 AND " IS_LISTED("checks.name", "?2"),
                        columns)
            : xasprintf(
                  "SELECT %s FROM runs r CROSS JOIN results s ON run = r.id WHERE r.id = ?1 AND " IS_LISTED(
                      "check_name", "?2") " ORDER BY s.id",
                  columns);
    Statement rows = sql_prepare(sql, text);
    json_t *checks = list_checks(sql, &request->checks);
    sql_bind_integer(&rows, 0);
    sql_bind_json(&rows, checks);
    if (kind == EXPORT_RESULT)
        sql_bind_integer(&rows, end_of_roll_up(request));
    rows.bound = 0;
    json_decref(checks);
    free(text);
    free(columns);
    return rows;
}

/* True if the part has ended. */
static bool write_part(Sql *sql, const ExportRequest *request, ExportCursor *cursor, Text *out) {
    ExportKind kind = cursor->part == EXPORT_IN_DAYS ? EXPORT_DAY : EXPORT_RESULT;
    Statement next = select_next(sql, request, cursor), rows = select_rows(sql, request, kind);
    size_t start = out->length;
    bool ended = false;
    for (int taken = 0; taken < PAGE_DAYS_OR_RUNS && out->length - start < PAGE_BYTES; taken++) {
        ended = !sql_step(&next);
        if (ended)
            break;
        cursor->time = sql_read_integer(&next, 0);
        cursor->id = sql_read_integer(&next, 0);
        sql_bind_integer(&rows, cursor->id);
        for (; sql_step(&rows); cursor->has_rows = true)
            export_format_row(request->format, kind, &rows, !cursor->has_rows, out);
    }
    sql_finish(&rows);
    sql_finish(&next);
    return ended;
}

bool export_write_page(Sql *sql, const ExportRequest *request, ExportCursor *cursor, Text *out) {
    sql_begin(sql, SQL_READ_ONLY);
    if (cursor->part == EXPORT_AT_START) {
        export_format_open(request->format, out);
        *cursor = (ExportCursor){.part = EXPORT_IN_DAYS,
                                 .time = days_start(request->from),
                                 .newest_run = sql_integer(sql, "SELECT max(id) FROM runs")};
    }
    if (cursor->part == EXPORT_IN_DAYS && (request->outcome || write_part(sql, request, cursor, out))) {
        export_format_separator(request->format, out);
        *cursor = (ExportCursor){
            .part = EXPORT_IN_RESULTS, .time = request->from, .newest_run = cursor->newest_run};
    } else if (cursor->part == EXPORT_IN_RESULTS && write_part(sql, request, cursor, out)) {
        export_format_close(request->format, out);
        cursor->part = EXPORT_AT_END;
    }
    return sql_end(sql);
}

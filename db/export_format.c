#include "db/export_format.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "db/json_writer.h"

typedef enum { AS_IS, AS_TIME, AS_FLAG, AS_JSON } ValueForm;

typedef struct {
    const char *name;
    const char *of[2]; /* the expression for each ExportKind, or NULL */
    ValueForm form;
} ExportColumn;

#define SPAN(time)                                                                                           \
    {time "_ns", {time "_sum / " time "_count", "s." time "_ns"}, AS_IS},                                    \
        {time "_min_ns", {"CASE WHEN " time "_count THEN " time "_min END", NULL}, AS_IS}, {                 \
        time "_max_ns", {"CASE WHEN " time "_count THEN " time "_max END", NULL}, AS_IS                      \
    }
#define COUNT(outcome)                                                                                       \
    { outcome "_count", {"c." outcome "_count", NULL}, AS_IS }

/* `d` is a day and `c` one of its checks; `r` is a run and `s` one of its results. */
static const ExportColumn columns[] = {
    {"time", {"d.start", "r.finished"}, AS_TIME},
    {"device", {"d.device", "r.device"}, AS_IS},
    {"driver",
     {"d.driver", "(SELECT json_extract(json, '$.driver') FROM descriptions WHERE id = (SELECT description "
                  "FROM runs WHERE id = ?1))"},
     AS_IS},
    {"profile", {"c.profile", "r.profile"}, AS_IS},
    {"check", {"checks.name", "check_name"}, AS_IS},
    {"variant", {NULL, "variant"}, AS_IS},
    {"outcome", {NULL, "s.outcome"}, AS_IS},
    {"known", {NULL, "known_id"}, AS_IS},
    {"signature", {NULL, "signature"}, AS_IS},
    {"message", {NULL, "(SELECT unpack(packed, size) FROM texts WHERE id = message_text)"}, AS_IS},
    {"run", {NULL, "r.id"}, AS_IS},
    {"result", {NULL, "s.id"}, AS_IS},
    {"seed", {NULL, "seed"}, AS_IS},
    {"cause", {NULL, "(SELECT json_extract(details, '$.cause') FROM runs WHERE id = ?1)"}, AS_IS},
    {"rolled_up", {NULL, "NOT rerun AND r.finished < ?3"}, AS_FLAG},
    {"values_checked", {NULL, "values_checked"}, AS_IS},
    COUNT("pass"),
    COUNT("fail"),
    COUNT("crash"),
    COUNT("timeout"),
    COUNT("error"),
    COUNT("skip"),
    COUNT("busy"),
    COUNT("known"),
    SPAN("build"),
    SPAN("kernel"),
    SPAN("wall"),
    {"metrics",
     {"CASE WHEN c.metrics NOT NULL THEN (SELECT json_group_object(key, json_object('value', "
      "json_extract(value, '$[2]'),"
      " 'unit', json_extract(value, '$[4]'), 'min', json_extract(value, '$[1]'), 'max', json_extract(value, "
      "'$[3]')))"
      " FROM json_each(c.metrics)) END",
      "json(s.metrics)"},
     AS_JSON},
};

char *export_format_columns(ExportKind kind) {
    Text list = {0};
    for (const ExportColumn *column = columns; column < columns + COUNT_OF(columns); column++)
        if (column->of[kind])
            text_printf(&list, "%s%s", list.length ? ", " : "", column->of[kind]);
    return text_take(&list);
}

void export_format_open(ExportFormat format, Text *out) {
    text_add(out, format == EXPORT_JSON ? "{\"days\":[" : "kind");
    for (size_t i = 0; format == EXPORT_CSV && i < COUNT_OF(columns); i++)
        text_printf(out, ",%s%s", columns[i].name, i + 1 < COUNT_OF(columns) ? "" : "\r\n");
}

void export_format_separator(ExportFormat format, Text *out) {
    text_add(out, format == EXPORT_JSON ? "\n],\"results\":[" : "");
}

void export_format_close(ExportFormat format, Text *out) {
    text_add(out, format == EXPORT_JSON ? "\n]}\n" : "");
}

/* Quotes even for a semicolon or a space, at which some spreadsheets split. A leading apostrophe keeps a
 * spreadsheet from running the text as a formula. */
static void add_csv_text(Text *out, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._:/-";
    if (*text != '-' && !text[strspn(text, plain)]) {
        text_add(out, text);
        return;
    }
    char *clean = text_clean(text, strlen(text)), first = clean[strspn(clean, " \t\n")];
    text_add(out, (first && strchr("=+-@", first)) || *clean == '\t' ? "\"'" : "\"");
    const char *rest = clean;
    for (const char *quote; (quote = strchr(rest, '"')); rest = quote + 1) {
        text_append(out, rest, (size_t)(quote + 1 - rest));
        text_add(out, "\"");
    }
    text_add(out, rest);
    text_add(out, "\"");
    free(clean);
}

static void add_value(ExportFormat format, ValueForm form, Statement *row, Text *out) {
    void (*add_text)(Text *, const char *) = format == EXPORT_CSV ? add_csv_text : json_writer_add_string;
    int type = sql_next_type(row);
    if (type == SQLITE_NULL) {
        sql_read_text(row);
        text_add(out, format == EXPORT_CSV ? "" : form == AS_JSON ? "{}" : "null");
    } else if (form == AS_TIME) {
        add_text(out, clock_format(sql_read_integer(row, 0)).text);
    } else if (form == AS_FLAG) {
        text_add(out, sql_read_integer(row, 0) ? "true" : "false");
    } else if (type == SQLITE_INTEGER) {
        json_writer_add_integer(out, sql_read_integer(row, 0));
    } else {
        const char *text = sql_read_text(row);
        (format == EXPORT_JSON && form == AS_JSON ? text_add : add_text)(out, text ? text : "");
    }
}

void export_format_row(ExportFormat format, ExportKind kind, Statement *row, bool is_first, Text *out) {
    if (format == EXPORT_CSV)
        text_add(out, kind == EXPORT_DAY ? "day" : "result");
    else
        text_add(out, is_first ? "\n" : ",\n");
    for (const ExportColumn *column = columns; column < columns + COUNT_OF(columns); column++) {
        if (format == EXPORT_CSV) {
            text_add(out, ",");
        } else if (column->of[kind]) {
            text_add(out, column == columns ? "{\"" : ",\"");
            text_add(out, column->name);
            text_add(out, "\":");
        }
        if (column->of[kind])
            add_value(format, column->form, row, out);
    }
    text_add(out, format == EXPORT_CSV ? "\r\n" : "}");
}

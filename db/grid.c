#include "db/grid.h"

#include <stdlib.h>

#include "db/json_writer.h"
#include "db/outcome_row.h"

typedef struct {
    int64_t at, count;
    int64_t worst_id; /* of the step with the worst letter, and among those the last */
    unsigned worst_rank;
    char *driver;
    Text cells;
} GridColumn;

static unsigned worst_rank(const char *cells) {
    unsigned worst = outcome_row_rank(OUTCOME_ROW_NOT_RUN);
    for (; cells && *cells; cells++)
        worst = outcome_row_rank(*cells) < worst ? outcome_row_rank(*cells) : worst;
    return worst;
}

static void add_step(GridColumn *column, Steps *steps, Statement *row) {
    int64_t at = sql_read_integer(row, 0), id = sql_read_integer(row, 0);
    free(column->driver);
    column->driver = xstrdup(period_read_driver(steps, row));
    const char *cells = sql_read_text(row);
    unsigned rank = worst_rank(cells);
    if (!column->count)
        column->at = at;
    if (!column->count++ || rank <= column->worst_rank) {
        column->worst_id = id;
        column->worst_rank = rank;
    }
    outcome_row_merge(&column->cells, cells);
}

static void write_column(const GridColumn *column, bool by_day, Text *out) {
    text_add(out, "{\"at\":");
    json_writer_add_time(out, column->at);
    text_add(out, by_day ? ",\"run\":null" : ",\"run\":");
    if (!by_day)
        json_writer_add_integer(out, column->worst_id);
    text_add(out, ",\"count\":");
    json_writer_add_integer(out, column->count);
    text_add(out, ",\"driver\":");
    json_writer_add_string(out, column->driver ? column->driver : "");
    text_add(out, "}");
}

static void write_rows(Sql *sql, const GridColumn *columns, size_t count, Text *out) {
    Statement checks = sql_prepare(sql, "SELECT id, name FROM checks ORDER BY name");
    for (const char *comma = ""; sql_step(&checks);) {
        size_t place = (size_t)sql_read_integer(&checks, 0) - 1;
        char letters[GRID_MAX_COLUMNS + 1] = "";
        bool was_run = false;
        for (size_t i = 0; i < count; i++) {
            letters[i] =
                (char)(place < columns[i].cells.length ? columns[i].cells.bytes[place] : OUTCOME_ROW_NOT_RUN);
            was_run |= letters[i] != OUTCOME_ROW_NOT_RUN;
        }
        if (!was_run)
            continue;
        text_printf(out, "%s{\"check\":", comma);
        json_writer_add_string(out, sql_read_text(&checks));
        text_printf(out, ",\"cells\":\"%s\"}", letters);
        comma = ",";
    }
    sql_finish(&checks);
}

bool grid_write(Sql *sql, const Period *period, Text *out) {
    GridColumn *columns = xcalloc(GRID_MAX_COLUMNS, sizeof *columns);
    size_t count = 0;
    sql_begin(sql, SQL_READ_ONLY);
    Steps steps = period_open_steps(sql, period, GRID_MAX_COLUMNS);
    Statement rows = period_select(sql, &steps, "cells", "cells");
    for (int64_t step = 0; step / steps.stride < GRID_MAX_COLUMNS && sql_step(&rows); step++) {
        count = (size_t)(step / steps.stride) + 1;
        add_step(&columns[count - 1], &steps, &rows);
    }
    sql_finish(&rows);

    text_printf(out, "{\"resolution\":\"%s\",\"columns\":[", steps.by_day ? "day" : "run");
    for (size_t i = 0; i < count; i++) {
        text_add(out, i ? "," : "");
        write_column(&columns[i], steps.by_day, out);
    }
    text_add(out, "],\"rows\":[");
    write_rows(sql, columns, count, out);
    text_add(out, "]}");

    for (size_t i = 0; i < count; i++) {
        free(columns[i].driver);
        free(columns[i].cells.bytes);
    }
    free(columns);
    period_close_steps(&steps);
    return sql_end(sql);
}

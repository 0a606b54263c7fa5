#include "db/replays.h"

#include <stdlib.h>

#include "common/util/clock.h"

#define MOST_REPLAYS "10"

static json_t *read_replay(Statement *row) {
    json_t *replay = json_object();
    json_object_set_new(replay, "result", json_integer(sql_read_integer(row, 0)));
    json_object_set_new(replay, "replayed", json_integer(sql_read_integer(row, 0)));
    json_object_set_new(replay, "device", json_text(sql_read_text(row)));
    json_object_set_new(replay, "at", json_string(clock_format(sql_read_integer(row, 0)).text));
    json_object_set_new(replay, "outcome", json_text(sql_read_text(row)));
    json_object_set_new(replay, "known", json_boolean(sql_read_integer(row, 0)));
    return replay;
}

json_t *replays_read(Sql *sql, const json_t *results) {
    /* A replay comes after what it replays, so the search ends at the oldest of those runs. */
    Statement rows = sql_prepare(
        sql, "WITH wanted (id) AS (SELECT value FROM json_each(?))"
             " SELECT results.id, json_extract(details, '$.replayed'), device, finished, results.outcome,"
             " known_id NOT NULL FROM runs CROSS JOIN results ON run = runs.id"
             " WHERE runs.id > (SELECT min(run) FROM results WHERE id IN wanted) AND rerun"
             " AND CASE WHEN json_valid(details) THEN json_extract(details, '$.replayed') END IN wanted"
             " ORDER BY runs.id DESC LIMIT " MOST_REPLAYS);
    char *ids = json_to_line(results);
    sql_bind_text(&rows, ids);
    json_t *replays = json_array();
    while (sql_step(&rows))
        json_array_append_new(replays, read_replay(&rows));
    sql_finish(&rows);
    free(ids);
    return replays;
}

bool replays_add_to_incident(Sql *sql, json_t *incident) {
    static const char *const lists[] = {"faults", "symptoms"};
    json_t *results = json_array();
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const json_t *entries = json_object_get(incident, lists[list]);
        for (size_t i = 0; i < json_array_size(entries); i++)
            json_array_append(results, json_object_get(json_array_get(entries, i), "result"));
    }
    sql_begin(sql, SQL_READ_ONLY);
    json_object_set_new(incident, "replays", replays_read(sql, results));
    json_decref(results);
    return sql_end(sql);
}

#include "tests/unit/sample_history.h"

#include <stdlib.h>
#include <string.h>

#include "db/daemon_state.h"
#include "db/retention.h"
#include "db/schema.h"
#include "db/store.h"

Sql open_file(const char *path) {
    Sql sql;
    Problem problem;
    assert_true(schema_open(&sql, path, &schema_migrations, &problem));
    sql_execute(&sql, "PRAGMA synchronous = OFF");
    return sql;
}

json_t *parse(const char *text) {
    char *quoted = xstrdup(text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *json = json_loads(quoted, JSON_DECODE_ANY, NULL);
    assert_non_null(json);
    free(quoted);
    return json;
}

Run *make_run(const char *card, const char *outcomes, int64_t finished, const char *details) {
    Device device = sample_device(card, "", "");
    Run *run = sample_run(&device, outcomes, finished);
    json_t *json = parse(details);
    run->details = run_details_from_json(json);
    json_decref(json);
    return run;
}

void store(Sql *sql, Run *run) {
    assert_true(store_run(sql, run));
    run_free(run);
}

void change(Sql *sql, const char *text) {
    json_t *changes = parse(text);
    sql_begin(sql, SQL_READ_WRITE);
    daemon_state_write(sql, changes);
    assert_true(sql_end(sql));
    json_decref(changes);
}

void expire(Sql *sql, int64_t now) {
    for (bool unfinished = true; unfinished;)
        assert_true(retention_step(sql, now, &unfinished));
}

void assert_has(const json_t *object, const char *name, const char *expected) {
    assert_same_json(json_incref(json_object_get(object, name)), parse(expected));
}

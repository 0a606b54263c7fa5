#include "db/card_history.h"

#include "common/util/clock.h"
#include "db/daemon_state.h"
#include "db/days.h"
#include "db/history.h"

enum { DAYS_LISTED = 30, INCIDENTS_LISTED = 20 };

static json_t *read_device(Sql *sql, const char *id) {
    Statement row = sql_prepare(
        sql, "SELECT description, " HISTORY_LAST_RUN
             ", (SELECT min(start) FROM days WHERE device = devices.id) FROM devices WHERE id = ?");
    sql_bind_text(&row, id);
    json_t *history = NULL;
    if (sql_step(&row)) {
        Device device;
        history_read_description(sql, sql_read_integer(&row, 0), &device);
        Run *run = history_read_run(sql, sql_read_integer(&row, 0), RUN_WITHOUT_RESULTS);
        int64_t first_day = sql_read_integer(&row, 0);
        history = json_pack("{so so? ss?}", "device", device_to_json(&device), "last_run",
                            run ? run_to_json(run, RUN_WITHOUT_RESULTS) : NULL, "first_day",
                            first_day ? clock_format(first_day).text : NULL);
        run_free(run);
    }
    sql_finish(&row);
    return history;
}

bool card_history_read(Sql *sql, const char *id, json_t **history) {
    sql_begin(sql, SQL_READ_ONLY);
    *history = read_device(sql, id);
    if (!sql_end_answer(sql, history) || !*history)
        return !sql->error;
    RunFilter filter = {.limit = DAYS_LISTED};
    text_copy_line(filter.device, sizeof filter.device, id);
    json_t *days = NULL, *incidents = NULL;
    bool read = days_list(sql, &filter, NULL, &days);
    filter.limit = INCIDENTS_LISTED;
    read = read && daemon_state_list_incidents(sql, &filter, &incidents);
    json_object_update_new(*history, days);
    json_object_update_new(*history, incidents);
    if (!read) {
        json_decref(*history);
        *history = NULL;
    }
    return read;
}

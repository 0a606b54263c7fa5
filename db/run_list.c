#include "db/run_list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/random.h"
#include "db/history.h"
#include "db/json_writer.h"

/* Parsing a description costs more than reading its run, and a page has about one for each device. */
typedef struct {
    struct {
        int64_t id;
        char *json;
    } slots[1024];
} DeviceCache;

static const char *device_json(Sql *sql, DeviceCache *cache, int64_t id) {
    size_t slot = (size_t)id % COUNT_OF(cache->slots);
    if (!cache->slots[slot].json || cache->slots[slot].id != id) {
        Device device;
        Text text = {0};
        history_read_description(sql, id, &device);
        json_writer_add(&text, device_to_brief_json(&device));
        free(cache->slots[slot].json);
        cache->slots[slot].json = text_take(&text);
        cache->slots[slot].id = id;
    }
    return cache->slots[slot].json;
}

static const char *write_text(Statement *row, const char *lead, Text *out) {
    const char *text = sql_read_text(row);
    text_add(out, lead);
    json_writer_add_string(out, text);
    return text ? text : "";
}

static void write_counts(Statement *row, Text *out) {
    for (Outcome outcome = 0; outcome <= OUTCOME_COUNT; outcome++) {
        text_add(out, outcome ? ",\"" : ",\"counts\":{\"");
        text_add(out, outcome < OUTCOME_COUNT ? outcome_name(outcome) : "known");
        text_add(out, "\":");
        json_writer_add_integer(out, sql_read_integer(row, 0));
    }
    text_add(out, "}");
}

static void write_run(Statement *row, DeviceCache *cache, Text *out) {
    int64_t id = sql_read_integer(row, 0);
    Profile profile;
    Outcome outcome;
    uint64_t seed;
    Problem ignored;
    text_add(out, "{\"id\":");
    json_writer_add_integer(out, id);
    text_add(out, ",\"device\":");
    text_add(out, device_json(row->sql, cache, sql_read_integer(row, 0)));
    bool valid = profile_parse(write_text(row, ",\"profile\":", out), &profile, &ignored);
    valid &= random_parse_seed(write_text(row, ",\"seed\":", out), &seed, &ignored);
    write_text(row, ",\"version\":", out);
    text_add(out, ",\"started\":");
    json_writer_add_time(out, sql_read_integer(row, 0));
    text_add(out, ",\"finished\":");
    json_writer_add_time(out, sql_read_integer(row, 0));
    text_add(out, ",\"wall_ns\":");
    json_writer_add_integer(out, sql_read_integer(row, 0));
    valid &= outcome_parse(write_text(row, ",\"outcome\":", out), &outcome);
    write_counts(row, out);

    const char *details = sql_read_text(row);
    valid &= !details || (sql_read_integer(row, 0) && *details == '{');
    if (!valid)
        sql_fail(row->sql, SQL_DAMAGED_ROW, "run %" PRId64 " is damaged", id);
    /* The details' members are spliced into the run's object, and their closing brace ends it. */
    bool has_details = valid && details && strchr(details, ':');
    text_add(out, has_details ? "," : "}");
    text_add(out, has_details ? details + 1 : "");
}

/* One statement for each combination of filters, so that each can walk its own index. */
static Statement select_runs(Sql *sql, const RunFilter *filter) {
    char *text = xasprintf("SELECT " HISTORY_RUN_COLUMNS ", json_valid(details) FROM runs"
                           " WHERE %s%s%sid < ? ORDER BY id DESC LIMIT ?",
                           *filter->device ? "device = ? AND " : "", //
                           filter->by_outcome ? "outcome = ? AND " : "",
                           filter->by_end ? "finished BETWEEN ? AND ? AND " : "");
    Statement rows = sql_prepare(sql, text);
    free(text);
    if (*filter->device)
        sql_bind_text(&rows, filter->device);
    if (filter->by_outcome)
        sql_bind_text(&rows, outcome_name(filter->outcome));
    if (filter->by_end) {
        sql_bind_integer(&rows, filter->from);
        sql_bind_integer(&rows, filter->to);
    }
    sql_bind_integer(&rows, filter->before ? filter->before : INT64_MAX);
    sql_bind_integer(&rows, filter->limit);
    return rows;
}

bool run_list_write(Sql *sql, const RunFilter *filter, Text *out) {
    DeviceCache cache = {0};
    sql_begin(sql, SQL_READ_ONLY);
    Statement rows = select_runs(sql, filter);
    text_add(out, "{\"runs\":[");
    for (const char *comma = ""; sql_step(&rows); comma = ",") {
        text_add(out, comma);
        write_run(&rows, &cache, out);
    }
    text_add(out, "]}");
    sql_finish(&rows);
    for (size_t slot = 0; slot < COUNT_OF(cache.slots); slot++)
        free(cache.slots[slot].json);
    return sql_end(sql);
}

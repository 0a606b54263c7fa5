/* Writes a history for a rig of eight, through the daemon's own code for storage and retention. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/history.d/sample.h"
#include "common/util/clock.h"
#include "db/daemon_state.h"
#include "db/days.h"
#include "db/retention.h"
#include "db/schema.h"
#include "db/store.h"

enum { RUNS_PER_DAY = 96, DEEP_CHECKS = 195, FAULTS_PER_INCIDENT = 40 };
enum { DAYS_PER_INCIDENT = 30, DAYS_PER_COMPARISON = 60 };
enum { MAP_COLUMNS = 64, MAP_ROWS = 32, SOURCE_LINES = 400 };

typedef struct {
    Sql sql;
    Random random;
    int64_t incidents;
    int upgrades;
} History;

static void require(const History *history, bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "history-generate: %s\n", history->sql.problem.text);
    exit(EXIT_FAILURE);
}

static json_t *kernel_release(int upgrades) {
    return json_sprintf("6.1.0-%d-amd64", 22 + upgrades);
}

static json_t *make_details(History *history) {
    Random *random = &history->random;
    return json_pack("{ss so s{sI sI sI sI sI sI sI sI sI}}", "cause", "schedule", "kernel",
                     kernel_release(history->upgrades),
                     "sensors",                                                        //
                     "temperature_c", (json_int_t)random_between(random, 30, 70),      //
                     "power_w", (json_int_t)random_between(random, 70, 600),           //
                     "power_limit_w", (json_int_t)700,                                 //
                     "core_mhz", (json_int_t)random_between(random, 1700, 1980),       //
                     "memory_mhz", (json_int_t)2619,                                   //
                     "ecc_corrected", (json_int_t)0, "ecc_uncorrected", (json_int_t)0, //
                     "pcie_generation", (json_int_t)5, "pcie_width", (json_int_t)16);
}

static Run *make_run(History *history, unsigned card, Profile profile, int64_t finished) {
    Run *run = run_new();
    run->device = sample_device(card);
    run->profile = profile;
    run->seed = random_next(&history->random);
    run->started = finished - 7;
    run->finished = finished;
    run->wall_ns = 7 * NS_PER_SECOND;
    json_t *details = make_details(history);
    run->details = run_details_from_json(details);
    json_decref(details);
    size_t real = json_array_size(sample_results());
    for (size_t i = 0; i < (profile == PROFILE_DEEP ? DEEP_CHECKS : real); i++) {
        Result *result = APPEND(run->results, run->result_count);
        *result = sample_result(i % real, &history->random);
        if (i >= real) {
            char *name = xasprintf("%s_deep", result->check);
            free(result->check);
            result->check = name;
        }
    }
    if (profile == PROFILE_DEEP)
        run->device.limits.free_memory =
            random_between(&history->random, 1, run->device.limits.global_memory);
    return run;
}

static void store(History *history, Run *run) {
    run_summarise(run);
    require(history, store_run(&history->sql, run));
}

static void add_round(History *history, Profile profile, int64_t finished) {
    for (unsigned card = 0; card < SAMPLE_RIG_SIZE; card++) {
        Run *run = make_run(history, card, profile, finished);
        store(history, run);
        run_free(run);
    }
}

static void change(History *history, json_t *changes) {
    sql_begin(&history->sql, SQL_READ_WRITE);
    daemon_state_write(&history->sql, changes);
    require(history, sql_end(&history->sql));
    json_decref(changes);
}

/* As much as a dashboard is ever asked to draw: a real fault's values, the largest map and a long source. */
static void plant_fault(Result *result, Random *random) {
    size_t real = 0;
    while (!json_is_object(json_object_get(json_array_get(sample_results(), real), "known")))
        real++;
    json_t *evidence = json_object_get(json_array_get(sample_results(), real), "evidence");
    json_object_update_new(result->evidence, json_deep_copy(evidence));
    json_t *counts = json_array();
    for (int cell = 0; cell < MAP_COLUMNS * MAP_ROWS; cell++)
        json_array_append_new(counts, json_integer((json_int_t)random_between(random, 0, 3)));
    json_object_set_new(result->evidence, "map",
                        json_pack("{ss ss s[sss] si si so ss ss ss}", "space", "launch", "buffer", "out", //
                                  "extent", "4096", "2048", "1", "columns", MAP_COLUMNS, "rows", MAP_ROWS,
                                  "counts", counts, "caption", "made up", "x_label", "x", "y_label", "y"));
    Text source = {0};
    for (int line = 0; line < SOURCE_LINES; line++)
        text_printf(&source, "    const uint id%d = get_global_id(%d); /* made up */\n", line, line % 3);
    json_object_set_new(result->evidence, "case",
                        json_pack("{ss ss}", "source", source.bytes, "options", ""));
    free(source.bytes);
    result_set(result, OUTCOME_FAIL, "compare", SIGNATURE_UNEXPLAINED, "a flipped bit");
}

static void add_incident(History *history, int64_t finished) {
    unsigned card = (unsigned)(history->incidents % SAMPLE_RIG_SIZE);
    Device device = sample_device(card);
    json_t *faults = json_array(), *at = json_string(clock_format(finished).text);
    for (int i = 0; i < FAULTS_PER_INCIDENT; i++) {
        Run *run = make_run(history, card, PROFILE_QUICK, finished);
        plant_fault(run->results, &history->random);
        store(history, run);
        json_array_append_new(faults, json_pack("{sI sI sO so ss}", "run", (json_int_t)run->id, "result",
                                                (json_int_t)run->results->id, "at", at, "seed",
                                                json_hex(run->seed), "message", "a flipped bit"));
        run_free(run);
    }
    json_t *incident =
        json_pack("{sI ss sb ss ss ss ss sO sO si sn s{so ss ss} so}",                        //
                  "id", (json_int_t)++history->incidents, "device", device.id, "open", false, //
                  "check", "indexing.ids", "outcome", "fail", "message", "a flipped bit",     //
                  "driver", device_driver(&device).text, "opened", at, "last_fault", at,      //
                  "count", FAULTS_PER_INCIDENT, "cause",                                      //
                  "closed", "at", at, "how", "cleared", "note", "reseated the card", "faults", faults);
    change(history, json_pack("{s[o]}", "incidents", incident));
}

static void upgrade_kernel(History *history, int64_t time) {
    history->upgrades++;
    for (unsigned card = 0; card < SAMPLE_RIG_SIZE; card++) {
        Device device = sample_device(card);
        DriverName driver = device_driver(&device);
        json_t *comparison =
            json_pack("{ss ss s{ss so} s{ss so} s[] s[s] s[] s[] s[]}", "device", device.id, "at",
                      clock_format(time).text,                                                          //
                      "before", "driver", driver.text, "kernel", kernel_release(history->upgrades - 1), //
                      "after", "driver", driver.text, "kernel", kernel_release(history->upgrades),      //
                      "newly_failing", "fixed", "indexing.ids", "newly_skipped", "slower", "faster");
        change(history, json_pack("{s[o]}", "comparisons", comparison));
    }
}

static void add_day(History *history, int64_t end, int64_t age) {
    /* A day's summary has as many rows after one run as after 96, and older runs would only be deleted. */
    int64_t runs = age < RETENTION_DAYS ? RUNS_PER_DAY : 1, start = end - SECONDS_PER_DAY;
    if (age % DAYS_PER_INCIDENT == DAYS_PER_INCIDENT - 1)
        add_incident(history, start + 1);
    if (age % DAYS_PER_COMPARISON == 0)
        upgrade_kernel(history, start);
    add_round(history, PROFILE_DEEP, start + 2);
    for (int64_t i = 1; i <= runs; i++)
        add_round(history, PROFILE_QUICK, start + i * SECONDS_PER_DAY / runs);
    for (bool unfinished = true; unfinished;)
        require(history, retention_step(&history->sql, end, &unfinished));
}

int main(int argc, char **argv) {
    int64_t days = argc == 3 ? strtol(argv[2], NULL, 10) : -1, now = clock_wall_seconds();
    if (days < 0) {
        fputs("usage: history-generate FILE DAYS\n", stderr);
        return 2;
    }
    History history = {0};
    Problem problem;
    if (!schema_open(&history.sql, argv[1], &schema_migrations, &problem)) {
        fprintf(stderr, "history-generate: %s\n", problem.text);
        return EXIT_FAILURE;
    }
    /* These change how fast the file is written, and not what is in it. */
    sql_execute(&history.sql,
                "PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 20000");
    for (int64_t age = days - 1; age >= 0; age--)
        add_day(&history, now - age * SECONDS_PER_DAY, age);
    sql_close(&history.sql);
    return EXIT_SUCCESS;
}

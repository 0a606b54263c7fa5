#include "tests/unit/sample_history.h"

#include "db/export.h"

/* `between` is stored after the first page, unless it is NULL. */
static Text export_all(Sql *sql, ExportRequest request, Run *between, size_t *pages) {
    Text text = {0};
    request.to = request.to ? request.to : INT64_MAX;
    for (ExportCursor cursor = {0}; cursor.part != EXPORT_AT_END; ++*pages) {
        assert_true(export_write_page(sql, &request, &cursor, &text));
        if (between)
            store(sql, between);
        between = NULL;
    }
    return text;
}

static json_t *export_json(Sql *sql, ExportRequest request) {
    request.format = EXPORT_JSON;
    Text text = export_all(sql, request, NULL, &(size_t){0});
    return sample_parse(&text);
}

TEST(text_stays_text_in_a_spreadsheet_and_in_json) {
    static const char *const cells[][2] = {
        {"plain.text", ",plain.text,"},
        {"a,b", ",\"a,b\","},
        {"a;=1", ",\"a;=1\","},
        {"say \"x\"", ",\"say \"\"x\"\"\","},
        {"two\r\nlines", ",\"two\nlines\","},
        {"=1+1", ",\"'=1+1\","},
        {"+1", ",\"'+1\","},
        {"-1", ",\"'-1\","},
        {"@SUM(A1)", ",\"'@SUM(A1)\","},
        {" \n=1", ",\"' \n=1\","},
        {"\r=1", ",\"'=1\","},
        {"\tx", ",\"'\tx\","},
        {"bad \xff\\", ",\"bad \xef\xbf\xbd\\\","},
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        Sql sql = open_file(":memory:");
        Run *run = make_run("a", "f", MIDNIGHT, "{}");
        result_set(run->results, OUTCOME_FAIL, NULL, NULL, "%s", cells[i][0]);
        store(&sql, run);
        Text csv = export_all(&sql, (ExportRequest){.now = MIDNIGHT}, NULL, &(size_t){0});
        assert_contains(csv.bytes, cells[i][1]);
        free(csv.bytes);
        json_t *json = export_json(&sql, (ExportRequest){.now = MIDNIGHT});
        assert_same_json(
            json_incref(json_object_get(json_array_get(json_object_get(json, "results"), 0), "message")),
            json_text(cells[i][0]));
        json_decref(json);
        sql_close(&sql);
    }
}

TEST(old_time_is_given_as_days_and_a_result_says_if_one_counts_it) {
    Sql sql = open_file(":memory:");
    for (int64_t i = 0; i < 3; i++) {
        Run *run = make_run("a", "p", MIDNIGHT + (i == 2 ? 20 * DAY : i), "{'cause': 'schedule'}");
        run->results->kernel_ns = 10 + 20 * i;
        result_set_metric(run->results, "rate", 1.5 + (double)i, "GB/s");
        store(&sql, run);
    }
    change(&sql, "{'pins': {'x': [2]}}");
    expire(&sql, MIDNIGHT + 20 * DAY);
    Text csv = export_all(&sql, (ExportRequest){.now = MIDNIGHT + 20 * DAY}, NULL, &(size_t){0});
    assert_string_equal(
        csv.bytes,
        "kind,time,device,driver,profile,check,variant,outcome,known,signature,message,run,result,seed,cause,"
        "rolled_up,values_checked,"
        "pass_count,fail_count,crash_count,timeout_count,error_count,skip_count,busy_count,known_count,build_"
        "ns,build_min_ns,build_max_ns,"
        "kernel_ns,kernel_min_ns,kernel_max_ns,wall_ns,wall_min_ns,wall_max_ns,metrics\r\n"
        "day,2026-12-25T00:00:00Z,acme-a,\"Acme OpenCL "
        "1.0\",quick,family.c0,,,,,,,,,,,,2,0,0,0,0,0,0,0,,,,20,10,30,,,,"
        "\"{\"\"rate\"\":{\"\"value\"\":2.0,\"\"unit\"\":\"\"GB/s\"\",\"\"min\"\":1.5,\"\"max\"\":2.5}}\"\r\n"
        "result,2026-12-25T00:00:01Z,acme-a,\"Acme OpenCL 1.0\",quick,family.c0,,pass,,,\"message "
        "0\",2,2,0x0000000000000000,schedule,true,0,"
        ",,,,,,,,,,,30,,,,,,\"{\"\"rate\"\":{\"\"value\"\":2.5,\"\"unit\"\":\"\"GB/s\"\"}}\"\r\n"
        "result,2027-01-14T00:00:00Z,acme-a,\"Acme OpenCL 1.0\",quick,family.c0,,pass,,,\"message "
        "0\",3,3,0x0000000000000000,schedule,false,0,"
        ",,,,,,,,,,,50,,,,,,\"{\"\"rate\"\":{\"\"value\"\":3.5,\"\"unit\"\":\"\"GB/s\"\"}}\"\r\n");
    free(csv.bytes);
    sql_close(&sql);
}

static void assert_sizes(Sql *sql, ExportRequest request, size_t days, size_t results) {
    request.now = MIDNIGHT + 999 * DAY;
    json_t *json = export_json(sql, request);
    assert_int_equal(json_array_size(json_object_get(json, "days")), days);
    assert_int_equal(json_array_size(json_object_get(json, "results")), results);
    json_decref(json);
}

TEST(pages_lose_and_repeat_nothing_and_end_however_much_is_added) {
    Sql sql = open_file(":memory:");
    static const char *const cards[] = {"a", "b", "c"};
    for (int64_t i = 0; i < 300; i++)
        store(&sql, make_run(cards[i % 3], "pf", MIDNIGHT + i / 3 * DAY, "{}"));
    char *devices[] = {"acme-a", "acme-c", "\") OR 1"}, *family = "FAMILY", *glob = "*.c1", *part = "fam";
    assert_sizes(&sql, (ExportRequest){0}, 600, 600);
    assert_sizes(&sql, (ExportRequest){.devices = {devices, 3}, .checks = {&family, 1}}, 400, 400);
    assert_sizes(&sql,
                 (ExportRequest){.checks = {&glob, 1}, .from = MIDNIGHT + DAY + 1, .to = MIDNIGHT + 3 * DAY},
                 9, 6);
    assert_sizes(&sql, (ExportRequest){.checks = {&part, 1}}, 0, 0);

    size_t pages = 0;
    Text csv = export_all(&sql, (ExportRequest){.now = MIDNIGHT},
                          make_run("late", "p", MIDNIGHT + 200 * DAY, "{}"), &pages);
    assert_true(pages > 4 && !strstr(csv.bytes, "acme-late"));
    free(csv.bytes);
    sql_close(&sql);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text_in_a_spreadsheet_and_in_json),
        cmocka_unit_test(old_time_is_given_as_days_and_a_result_says_if_one_counts_it),
        cmocka_unit_test(pages_lose_and_repeat_nothing_and_end_however_much_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

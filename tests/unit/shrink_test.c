/* Cases as JSON, the cuts that shrink them, and the map of their errors. No device is needed. */
#include "tests/unit/unit.h"

#include "common/case/case_json.h"
#include "kernels/harness/check.h"
#include "kernels/harness/compare.h"
#include "kernels/shrink/dataflow.h"
#include "kernels/shrink/prune_source.h"
#include "kernels/shrink/reductions.h"

static Case *test;

static int set_up(void **state) {
    (void)state;
    test = case_new("kernel void k(global uint *out, global const uint *in) { out[get_global_id(0)] = 1; }\n",
                    "-w");
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    case_free(test);
    return 0;
}

static void assert_takes(char *text, const char *expected) {
    assert_string_equal(text, expected);
    free(text);
}

static Buffer *numbered_input(const char *name, Type type, size_t count) {
    Buffer *buffer = case_input(test, name, type, count);
    for (size_t i = 0; i < count; i++)
        buffer_set(buffer, i, random_mix(i + 1));
    return buffer;
}

static void add_every_kind(void) {
    Buffer *in = numbered_input("in", TYPE_USHORT, 100), *out = case_output(test, "out", TYPE_FLOAT, 64);
    Buffer *host = case_scratch(test, "host", TYPE_UCHAR, 500);
    in->origin = ORIGIN_HOST_PTR;
    host->on_host = host->pinned = true;
    Range range = {2, {8, 8, 1}, {UINT64_C(1) << 62, 3}, {4, 2, 1}};
    case_launch(test, "k", range, ARG_BUFFER(out), ARG_LOCAL(64), ARG_ULONG(UINT64_MAX))->unawaited = true;
    case_transfer(test, (Transfer){in, host, 1, 2, 3, .rows = 4, 5, 6, 2, 7, 8});
    case_fill(test, out, 4, 8, "ab", 2);
    Comparison *elements = case_expect(test, out);
    expect_or_between(test, elements, 5, 1, 9);
    expect_fields(elements,
                  (const char *const *)case_copy(test, (const char *[]){"x", "y"}, 2 * sizeof(char *)), 2);
    elements->operands[0] = in;
    case_expect_data(test, host, (Data){.kind = DATA_RAMP, .value = 7});
    case_tally(test, "sums", UINT64_C(1) << 40, 8);
    text_list_add(&case_expect_printed(test)->lines, PRINTED_MARK " \"1\"");
}

/* Buffers 4 to 8, and steps 3 to 8. */
static void add_images_and_events(void) {
    Buffer *image = case_image(
        test, "image",
        (Image){IMAGE_2D_ARRAY, {ORDER_RG, CHANNEL_HALF_FLOAT}, .size = {5, 4, 3}, .row_padding = 2});
    Buffer *values = case_output(test, "values", TYPE_UINT, 8),
           *addresses = case_input(test, "addresses", TYPE_ULONG, 2);
    values->kind = addresses->kind = BUFFER_COARSE_SVM;
    addresses->points_into = values;
    Buffer *part = case_part(test, "part", test->buffers[1], 128, 8),
           *seen = case_output(test, "seen", TYPE_INT, 3);
    seen->on_host = true;
    Step *gate = case_event_step(test, STEP_USER_EVENT, NULL);
    Step *launch = case_launch(test, "k", range_1d(1, 1), ARG_BUFFER(part), ARG_BUFFER(image),
                               ARG_BUFFER(addresses), ARG_SAMPLER(((Sampler){ADDRESS_REPEAT, true, true})));
    step_wait_for(test, launch, gate);
    launch->queue = QUEUE_SECOND;
    launch->unawaited = true;
    Step *callback = case_event_step(test, STEP_CALLBACK, launch);
    callback->transfer = (Transfer){.to = seen, .size = sizeof(CallbackRecord)};
    callback->called_at = STATUS_RUNNING;
    case_event_step(test, STEP_SIGNAL, gate)->unawaited = false;
    case_transfer(test, (Transfer){image, test->buffers[2], 24, 0, 8, .rows = 2, .from_pitch = 20,
                                   .to_pitch = 9, .slices = 2, .from_height = 4, .to_height = 2});
    case_event_step(test, STEP_MARKER, NULL)->unawaited = false;
}

TEST(a_case_survives_json) {
    add_every_kind();
    add_images_and_events();
    Problem problem;
    json_t *json = case_to_json(test);
    Case *again = case_from_json(json, &problem);
    assert_non_null(again);
    json_t *second = case_to_json(again);
    assert_true(json_equal(json, second));
    assert_int_equal(case_digest(again), case_digest(test));
    assert_memory_equal(again->comparisons[0]->other_upper.bytes, test->comparisons[0]->other_upper.bytes,
                        256);
    json_decref(json);
    json_decref(second);
    case_free(again);
}

TEST(repeats_and_gaps_cost_little) {
    Buffer *tiled = numbered_input("tiled", TYPE_UCHAR, 100003),
           *sparse = case_input(test, "sparse", TYPE_ULONG, 100000);
    data_repeat(&tiled->initial, TYPE_UCHAR, 0, 7, tiled->count);
    buffer_set(sparse, 99999, UINT64_MAX);
    Problem problem;
    json_t *json = case_to_json(test);
    assert_in_range(json_dumpb(json, NULL, 0, JSON_COMPACT), 1, 500);
    Case *again = case_from_json(json, &problem);
    assert_int_equal(case_digest(again), case_digest(test));
    json_decref(json);
    case_free(again);
}

TEST(a_damaged_case_is_refused) {
    static const struct {
        const char *list;
        size_t index;
        const char *key, *value;
    } damages[] = {
        {"buffers", 0, "type", "\"bool\""},
        {"buffers", 0, "count", "-1"},
        {"buffers", 0, "count", "1000000000000"},
        {"buffers", 0, "initial", "{\"base\": \"0\", \"runs\": [[100, \"AAA\"]]}"},
        {"buffers", 0, "initial", "{\"base\": \"0\", \"runs\": [], \"period\": 0}"},
        {"steps", 0, "global", "[]"},
        {"steps", 0, "arguments", "[{\"buffer\": 9}]"},
        {"steps", 0, "arguments", "[{\"value\": \"abc\"}]"},
        {"steps", 1, "to", "99"},
        {"steps", 2, "to", "2"},
        {"buffers", 4, "count", "119"},
        {"buffers", 4, "image", "{}"},
        {"buffers", 4, "type", "\"short\""},
        {"buffers", 5, "kind", "\"part\""},
        {"buffers", 6, "points_into", "0"},
        {"buffers", 7, "parent", "7"},
        {"buffers", 7, "parent_offset", "256"},
        {"steps", 4, "waits", "[4]"},
        {"steps", 4, "waits", "[3, 3, 3, 3, 3]"},
        {"steps", 4, "arguments", "[{\"addressing\": \"WRAP\"}]"},
        {"steps", 5, "size", "4"},
        {"steps", 5, "to", "1"},
        {"steps", 6, "waits", "[4]"},
        {"steps", 7, "from_offset", "16"},
        {"steps", 7, "from_offset", "26"},
        {"steps", 7, "from_pitch", "16"},
        {"steps", 7, "to", "5"},
        {"steps", 7, "adds", "true"},
        {"comparisons", 0, "first", "64"},
        {"comparisons", 0, "fields", "[\"a\", \"b\", \"c\"]"},
        {"comparisons", 0, "upper", "null"},
        {"comparisons", 2, "buffer", "0"},
    };
    add_every_kind();
    add_images_and_events();
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        Problem problem;
        json_t *json = case_to_json(test);
        json_object_set_new(json_array_get(json_object_get(json, damages[i].list), damages[i].index),
                            damages[i].key, json_loads(damages[i].value, JSON_DECODE_ANY, NULL));
        assert_null(case_from_json(json, &problem));
        assert_contains(problem.text, damages[i].list);
        json_decref(json);
    }
}

TEST(only_what_a_kernel_needs_stays) {
    static const char source[] =
        "#define UNUSED 1\n"
        "#define JOIN(a, b) a##b\n"
        "typedef struct { int x; } S;\n"
        "// Goes with its function, which mentions needed().\n"
        "int idle(int x) {\n#if A\n    return '}';\n#endif\n}\n"
        "int pasted_2(void) { return 2; }\n"
        "#if B\nint split(int x) {\n#else\nint split(long x) {\n#endif\n    return 0; }}\n"
        "kernel void other(void) { idle(UNUSED); }\n"
        "kernel void k(void) { JOIN(pasted_, 2)(); } // idle\n";
    TextList kernels = {0};
    text_list_add(&kernels, "k");
    char *pruned = prune_unused(source, &kernels);
    assert_null(strstr(pruned, "UNUSED"));
    assert_null(strstr(pruned, "Goes with"));
    assert_null(strstr(pruned, "other"));
    assert_contains(pruned, "#define JOIN(a, b) a##b\ntypedef struct { int x; } S;\nint pasted_2");
    assert_contains(pruned, "int split(int x) {\n#else\n");
    assert_contains(pruned, "kernel void k(void)");
    free(pruned);
    text_list_clear(&kernels);
}

TEST(one_entry_of_a_list_stays) {
    static const char source[] = "a\n#define L \\\n    X(0) \\\n    X(1)\nb\n";
    assert_takes(prune_list(source, "L", 0), "a\n#define L X(0)\nb\n");
    assert_takes(prune_list(source, "L", 1), "a\n#define L X(1)\nb\n");
    assert_null(prune_list(source, "L", 2));
    assert_null(prune_list(source, "M", 0));
}

TEST(only_a_pointer_to_const_is_unwritable) {
    static const char source[] = "kernel void k(global int *const a, global const int *b, const int n, "
                                 "global int *c, constant int *d) {}";
    static const bool writable[] = {true, false, true, true, false, true};
    for (size_t i = 0; i < COUNT_OF(writable); i++)
        assert_int_equal(prune_may_write(source, "k", i), writable[i]);
    assert_true(prune_may_write(source, "absent", 1));
    assert_true(prune_may_write("kernel void k(OUTPUTS, global const int *in) {}", "k", 1));
}

TEST(dataflow_keeps_what_reaches_the_window) {
    Buffer *host = numbered_input("host", TYPE_UCHAR, 100), *in = case_scratch(test, "in", TYPE_UCHAR, 100);
    Buffer *out = case_output(test, "out", TYPE_UINT, 8), *other = case_output(test, "other", TYPE_UINT, 8);
    uint64_t kept = buffer_get(host, 45);
    host->on_host = true;
    case_transfer(test, (Transfer){.from = host, .to = in, .from_offset = 40, .size = 10});
    case_launch(test, "k", range_1d(8, 4), ARG_BUFFER(other), ARG_BUFFER(in));
    case_launch(test, "k", range_1d(8, 4), ARG_BUFFER(out), ARG_BUFFER(in))->unawaited = true;
    case_fill(test, in, 0, 4, "x", 1);
    case_expect(test, out);
    assert_true(dataflow_cut_steps(test));
    assert_int_equal(test->step_count, 2);
    assert_int_equal(test->buffer_count, 3);
    assert_false(test->steps[1]->unawaited);
    assert_int_equal(buffer_get(host, 45), kept);
    assert_int_equal(buffer_get(host, 39) | buffer_get(host, 50), 0);
    assert_true(dataflow_cut_buffers(test));
    assert_int_equal(host->count, 50);
    assert_int_equal(in->count, 100);
}

TEST(dataflow_follows_a_sub_buffer_in_its_parent) {
    Buffer *whole = numbered_input("whole", TYPE_UINT, 64), *in = numbered_input("in", TYPE_UINT, 8);
    Buffer *early = case_part(test, "early", whole, 0, 8), *late = case_part(test, "late", whole, 128, 8);
    case_fill(test, early, 0, 32, "x", 1);
    case_fill(test, whole, 140, 4, "y", 1);
    case_launch(test, "k", range_1d(8, 4), ARG_BUFFER(late), ARG_BUFFER(in));
    cut_window(case_expect(test, whole), 33, 34);
    assert_true(dataflow_cut_steps(test));
    assert_int_equal(test->step_count, 2);
    assert_ptr_equal(test->steps[0]->transfer.to, whole);
    assert_int_equal(test->buffer_count, 3);
    assert_true(dataflow_cut_buffers(test));
    assert_int_equal(whole->count, 40);
    assert_int_equal(late->count, 8);
}

TEST(no_cut_leaves_a_user_event_open) {
    add_every_kind();
    add_images_and_events();
    assert_false(dataflow_cut_steps(test));
    assert_true(cut_to_first_steps(test, 4));
    assert_int_equal(test->steps[test->step_count - 1]->kind, STEP_SIGNAL);
    /* The parent of a part and the target of addresses stay, though no step names them. */
    assert_int_equal(test->buffer_count, 9);
}

TEST(groups_are_cut_only_where_a_kernel_cannot_tell) {
    static const struct {
        const char *body;
        LaunchCuts allowed;
    } kernels[] = {
        {"get_global_id(0) // get_global_size(0)", {true, true, true}},
        {"barrier(0)", {true, true, false}},
        {"get_group_id(0)", {true, false, false}},
        {"get_global_size(0)", {0}},
        {"get_num_groups(0)", {0}},
        {"JOIN(atomic_, inc)(out)", {0}},
    };
    Buffer *out = case_output(test, "out", TYPE_UINT, 8);
    case_launch(test, "k", range_1d(8, 4), ARG_BUFFER(out));
    case_expect(test, out);
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        test->source = kernels[i].body;
        LaunchCuts allowed = cut_launch_options(test);
        assert_memory_equal(&allowed, &kernels[i].allowed, sizeof allowed);
    }
    test->source = kernels[0].body;
    case_launch(test, "k", range_1d(8, 4), ARG_BUFFER(out));
    assert_false(cut_launch_options(test).shorten);
}

TEST(values_from_a_calibration_are_no_evidence) {
    Buffer *seen = numbered_input("seen", TYPE_UINT, 4), *out = case_output(test, "out", TYPE_UINT, 4);
    seen->on_host = true;
    case_expect(test, seen);
    case_expect(test, out);
    cut_calibration_values(test);
    assert_int_equal(test->comparison_count, 1);
    assert_ptr_equal(test->comparisons[0]->buffer, out);
}

static Result judged(const Comparison *comparison, const uint32_t *actual) {
    Result result = result_new("a.b", NULL);
    Comparer *comparer = compare_open(test);
    compare_elements(comparer, comparison, 0, comparison->buffer->count, actual);
    compare_close(comparer, &result);
    return result;
}

TEST(a_partial_window_allows_only_the_untouched) {
    Comparison *ones =
        case_expect_data(test, case_output(test, "out", TYPE_UINT, 4), (Data){DATA_FILL, NULL, 1});
    cut_window(ones, 1, 3);
    ones->partial = true;
    Result right = judged(ones, (uint32_t[]){9, 1, (uint32_t)POISON, 9}),
           wrong = judged(ones, (uint32_t[]){1, 1, 0, 1});
    assert_int_equal(right.outcome, OUTCOME_PASS);
    assert_int_equal(right.values_checked, 2);
    assert_contains(wrong.message, "out[2] gave 0, expected 1");
    result_clear(&right);
    result_clear(&wrong);
}

TEST(a_map_shows_where_in_the_launch) {
    static uint32_t actual[128 * 4];
    Buffer *out = case_filled(test, "out", TYPE_UINT, COUNT_OF(actual), 0);
    case_launch(test, "k", ((Range){.dimensions = 2, .global = {128, 4, 1}}), ARG_BUFFER(out));
    actual[2 * 128 + 9] = actual[2 * 128 + 10] = 5;
    Result result = judged(case_expect(test, out), actual);
    json_t *map = json_object_get(result.evidence, "map");
    assert_string_equal(json_get_text(map, "space"), "launch");
    assert_int_equal(json_get_integer(map, "columns", 0), 32);
    assert_int_equal(json_array_size(json_object_get(map, "counts")), 32 * 4);
    assert_int_equal(json_integer_value(json_array_get(json_object_get(map, "counts"), 2 * 32 + 2)), 2);
    result_clear(&result);
}

TEST(a_map_of_memory_takes_any_address) {
    static Tally tally = {.record_count = 2, .records = {{3 << 20, 0, 1}, {UINT64_MAX, 0, 1}}};
    Comparison *comparison = case_tally(test, "memory", 0, 0);
    comparison->memory_size = 64 << 20;
    Result result = result_new("a.b", NULL);
    Comparer *comparer = compare_open(test);
    compare_tally(comparer, comparison, &tally);
    compare_close(comparer, &result);
    json_t *map = json_object_get(result.evidence, "map"), *counts = json_object_get(map, "counts");
    assert_string_equal(json_get_text(map, "space"), "memory");
    assert_int_equal(json_integer_value(json_array_get(counts, 3)), 1);
    assert_int_equal(json_integer_value(json_array_get(counts, 63)), 1);
    result_clear(&result);
}

#define WITH_CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CASE(a_case_survives_json),
        WITH_CASE(repeats_and_gaps_cost_little),
        WITH_CASE(a_damaged_case_is_refused),
        WITH_CASE(only_what_a_kernel_needs_stays),
        WITH_CASE(one_entry_of_a_list_stays),
        WITH_CASE(only_a_pointer_to_const_is_unwritable),
        WITH_CASE(dataflow_keeps_what_reaches_the_window),
        WITH_CASE(dataflow_follows_a_sub_buffer_in_its_parent),
        WITH_CASE(no_cut_leaves_a_user_event_open),
        WITH_CASE(groups_are_cut_only_where_a_kernel_cannot_tell),
        WITH_CASE(values_from_a_calibration_are_no_evidence),
        WITH_CASE(a_partial_window_allows_only_the_untouched),
        WITH_CASE(a_map_shows_where_in_the_launch),
        WITH_CASE(a_map_of_memory_takes_any_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

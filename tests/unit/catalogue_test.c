/* Makes every check's cases for imaginary devices and many seeds. Each case must stay inside the device's
 * limits, or its failure would be blamed on a driver. It must also pass on the right output, and fail on a
 * damaged or an untouched one. */
#include "tests/unit/unit.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/case/validity.h"
#include "kernels/checks/catalogue.h"
#include "kernels/checks/memory/sweep.h"
#include "kernels/harness/compare.h"
#include "kernels/harness/compare_streams.h"
#include "kernels/harness/run_plan.h"

#define MIB (UINT64_C(1) << 20)

static const Device large_gpu = {
    .type = DEVICE_GPU,
    .platform_key = "nvidia",
    .limits = {.c_version = 300,
               .compute_units = 132,
               .max_group_size = 1024,
               .max_item_sizes = {1024, 1024, 64},
               .global_memory = 81000 * MIB,
               .max_allocation = 20000 * MIB,
               .local_memory = 49152,
               .compute_capability = 90,
               .buffer_alignment = 512,
               .svm = SVM_COARSE,
               .features = UINT32_MAX & ~(uint32_t)(FEATURE_SHARED_MEMORY | FEATURE_GROUP_COLLECTIVES |
                                                    FEATURE_BESIDE_JOB)}};
static const Device small_gpu = {
    .type = DEVICE_GPU,
    .limits = {.c_version = 300,
               .compute_units = 1,
               .max_group_size = 64,
               .max_item_sizes = {64, 32, 4},
               .global_memory = 256 * MIB,
               .max_allocation = 64 * MIB,
               .local_memory = 32768,
               .buffer_alignment = 128,
               .svm = SVM_COARSE | SVM_FINE | SVM_SYSTEM | SVM_ATOMICS,
               .features = UINT32_MAX & ~(uint32_t)(FEATURE_SHARED_MEMORY | FEATURE_BESIDE_JOB)}};

static const PlannedVariant *current;

#define require(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            fail_msg("%s %s: " #condition, current->check->name, current->variant->name);                    \
    } while (0)

static void validate_launch(const Step *step, const DeviceLimits *limits) {
    uint64_t group = 1, local_memory = 0;
    for (unsigned d = 0; d < step->range.dimensions; d++) {
        uint64_t local = step->range.local[0] ? step->range.local[d] : 1;
        require(step->range.global[d] && local && local <= limits->max_item_sizes[d]);
        require(current->check->needs & FEATURE_NON_UNIFORM_GROUPS ||
                current->variant->needs & FEATURE_NON_UNIFORM_GROUPS ||
                step->range.global[d] % MAX(local, 1) == 0);
        group *= local;
    }
    for (size_t i = 0; i < step->argument_count; i++)
        local_memory += step->arguments[i].kind == ARGUMENT_LOCAL ? step->arguments[i].size : 0;
    require(group <= current->unit->group_limit && local_memory <= limits->local_memory);
    require(step->argument_count && step->arguments[0].kind == ARGUMENT_BUFFER);
}

static void validate(const Case *test, const DeviceLimits *limits) {
    require(test->skip_reason || test->comparison_count);
    for (size_t i = 0; i < test->buffer_count; i++) {
        require(!buffer_flaw(test->buffers[i]));
        require(test->buffers[i]->parent_offset % limits->buffer_alignment == 0);
    }
    for (size_t i = 0; !test->skip_reason && i < test->step_count; i++) {
        const Step *step = test->steps[i];
        require(!step_flaw(test, step) && (step->transfer.size || !step->transfer.to));
        require(i + 1 < test->step_count || !step->unawaited);
        if (step->kind == STEP_LAUNCH)
            validate_launch(step, limits);
    }
}

/* `output` is a Tally, the printed text, or the element at `index`. */
static Outcome outcome_of(const Case *test, const Comparison *comparison, size_t index, const void *output) {
    Result result = result_new("", NULL);
    Comparer *comparer = compare_open(test);
    if (comparison->kind == COMPARE_TALLY)
        compare_tally(comparer, comparison, output);
    else if (comparison->kind == COMPARE_PRINTED)
        compare_printed(comparer, comparison, output);
    else
        compare_elements(comparer, comparison, index, 1, output);
    compare_close(comparer, &result);
    Outcome outcome = result.outcome;
    result_clear(&result);
    return outcome;
}

static Outcome outcome_of_element(const Case *test, const Comparison *comparison, size_t index,
                                  uint64_t bits) {
    uint64_t element = 0;
    type_store(comparison->buffer->type, &element, 0, bits);
    return outcome_of(test, comparison, index, &element);
}

static void damage_tally(const Case *test, const Comparison *comparison) {
    Tally *tally = xcalloc(1, sizeof *tally);
    require(outcome_of(test, comparison, 0, tally) == OUTCOME_FAIL);
    for (size_t lane = 0; lane < TALLY_LANES; lane++)
        tally->compared[lane] = (uint32_t)((comparison->tally_count + lane) / TALLY_LANES);
    tally->planted_count = 1;
    tally->planted_bits = comparison->tally_planted_bits;
    require(outcome_of(test, comparison, 0, tally) == OUTCOME_PASS);
    tally->mismatched[0] = 1;
    require(outcome_of(test, comparison, 0, tally) == OUTCOME_FAIL);
    free(tally);
}

static Outcome outcome_of_records(const Comparison *comparison, const void *records) {
    Result result = result_new("", NULL);
    StreamComparer *comparer = compare_streams_open(1);
    compare_streams(comparer, comparison, records);
    compare_streams_close(comparer, &result);
    Outcome outcome = result.outcome;
    result_clear(&result);
    return outcome;
}

/* One stream of three groups stands for all, which would take long to compare. */
static void damage_streams(const Comparison *whole) {
    Streams streams = *whole->streams;
    Buffer buffer = *whole->buffer;
    Comparison comparison = {.buffer = &buffer, .streams = &streams, .expected = whole->expected};
    size_t words = streams_record_words(&streams), size = words * type_size(buffer.type);
    require(streams.witnesses >= 3 && buffer.count % (words * streams.witnesses) == 0);
    streams.witnesses = 3;
    buffer.count = streams.witnesses * words;
    uint8_t *records = memset(xmalloc(streams.witnesses * size), (uint8_t)POISON, streams.witnesses * size);
    require(outcome_of_records(&comparison, records) == OUTCOME_FAIL);
    memset(records, 0, streams.witnesses * size);
    for (size_t group = 0; whole->expected.bytes && group < streams.witnesses; group++)
        memcpy(records + group * size, whole->expected.bytes, size);
    require(outcome_of_records(&comparison, records) == OUTCOME_PASS);
    records[streams.witnesses * size - 1] ^= 1;
    require(outcome_of_records(&comparison, records) == OUTCOME_FAIL);
    free(records);
}

static void damage_printed(const Case *test, const Comparison *comparison) {
    Text printed = {0};
    for (size_t i = 0; i < comparison->lines.count; i++)
        text_printf(&printed, "%.*s\n", (int)strcspn(comparison->lines.items[i], "\n"),
                    comparison->lines.items[i]);
    char *text = text_take(&printed);
    require(outcome_of(test, comparison, 0, text) == OUTCOME_PASS);
    text[strlen(text) - 2] ^= 1;
    require(outcome_of(test, comparison, 0, text) == OUTCOME_FAIL);
    free(text);
}

/* Whether one flipped bit is noticed in any of these elements. Some may be allowed to hold anything. */
static bool notices_a_flip(const Case *test, const Comparison *comparison, size_t first, size_t count) {
    Type type = comparison->buffer->type;
    uint64_t bit = comparison->kind == COMPARE_EXACT ? 1 : UINT64_C(1) << (type_bits(type) - 2);
    for (size_t index = first; index < first + count; index++) {
        uint64_t right = data_element(&comparison->expected, type, index);
        require(outcome_of_element(test, comparison, index, right) == OUTCOME_PASS);
        if (outcome_of_element(test, comparison, index, right ^ bit) == OUTCOME_FAIL)
            return true;
    }
    return false;
}

/* Each field of an output is a result of its own. A buffer that kernels update may have scratch fields. */
static void damage_elements(const Case *test, const Comparison *comparison) {
    const Buffer *buffer = comparison->buffer;
    bool is_output =
        buffer->initial.kind == DATA_FILL && buffer->initial.value == (POISON & type_mask(buffer->type));
    size_t count = is_output ? comparison_items(comparison) : buffer->count;
    for (size_t first = 0; first < buffer->count; first += count)
        require(notices_a_flip(test, comparison, first, count));
}

static bool is_written(const Case *test, const Buffer *buffer) {
    bool written = false;
    for (size_t i = 0; i < test->step_count && !written; i++) {
        const Step *step = test->steps[i];
        written = step->transfer.to && buffer_owner(step->transfer.to) == buffer;
        for (size_t a = 0; a < step->argument_count; a++)
            written |= step->arguments[a].buffer && buffer_owner(step->arguments[a].buffer) == buffer;
    }
    return written;
}

/* Whether it fails on a device that accepts every step and runs none. */
static bool notices_no_work(const Case *test, const Comparison *comparison) {
    const Buffer *buffer = comparison->buffer;
    if (!buffer || !is_written(test, buffer))
        return !buffer;
    if (comparison->kind == COMPARE_TALLY || comparison->kind == COMPARE_STREAMS)
        return true;
    for (size_t index = 0; index < buffer->count; index++) {
        uint64_t initial = buffer_get(buffer, index);
        if (initial != data_element(&comparison->expected, buffer->type, index) &&
            outcome_of_element(test, comparison, index, initial) == OUTCOME_FAIL)
            return true;
    }
    return false;
}

static void damage(const Case *test) {
    bool needs_work = false;
    for (size_t i = 0; i < test->comparison_count; i++) {
        const Comparison *comparison = test->comparisons[i];
        if (comparison->kind == COMPARE_TALLY)
            damage_tally(test, comparison);
        else if (comparison->kind == COMPARE_PRINTED)
            damage_printed(test, comparison);
        else if (comparison->kind == COMPARE_STREAMS)
            damage_streams(comparison);
        else
            damage_elements(test, comparison);
        needs_work = needs_work || notices_no_work(test, comparison);
    }
    require(needs_work);
}

/* A value that the check keeps is the largest that it allows up to 16, which suits a sub-group's size. */
static bool pretend_calibration(CaseContext *context, Case *calibration, int64_t *steps_ns) {
    validate(calibration, &context->device->limits);
    for (size_t i = 0; i < calibration->comparison_count; i++) {
        const Comparison *comparison = calibration->comparisons[i];
        const Buffer *buffer = comparison->buffer;
        if (comparison->kind == COMPARE_INTERVAL && buffer->kept)
            type_store(buffer->type, buffer->kept, 0,
                       MIN(data_element(&comparison->upper, buffer->type, 0), 16));
    }
    *steps_ns = current->check->timed ? 5000000 : 1000;
    case_free(calibration);
    return true;
}

/* The checks that have been seen to fail. */
static TextList damaged;

/* A case that draws no random numbers is the same for every seed, so it is made only once. */
static json_t *unseeded;

static void make_all(const Device *device, Profile profile, uint64_t seed, const char *prefix, bool damages) {
    json_t *list = catalogue_to_json();
    WorkerRequest request = {.profile = profile, .seed = seed};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const Check *check = catalogue_find(json_get_text(json_array_get(list, i), "name"));
        /* The check of generated kernels makes no cases of its own. */
        if (check && check->make && strncmp(check->name, prefix, strlen(prefix)) == 0 &&
            (check->from != PROFILE_DEEP || profile == PROFILE_DEEP))
            *APPEND(request.checks, request.check_count) = check;
    }
    assert_true(request.check_count > 0);
    RunPlan run_plan;
    run_plan_open(&run_plan, &request, device);
    for (PlannedVariant *planned = run_plan.variants; planned < run_plan.variants + run_plan.variant_count;
         planned++) {
        if (!planned->unit)
            continue;
        char key[256];
        snprintf(key, sizeof key, "%p %d %s %s %" PRIx64, (const void *)device, profile, planned->check->name,
                 planned->variant->name, hash_text(0, planned->unit->text));
        if (json_object_get(unseeded, key) && !damages)
            continue;
        current = planned;
        planned->unit->group_limit = MIN(256, device->limits.max_group_size);
        run_plan_make(&run_plan, planned, &(CaseContext){.calibrate = pretend_calibration});
        validate(planned->made, &device->limits);
        if (damages && !planned->made->skip_reason) {
            damage(planned->made);
            if (!text_list_has(&damaged, planned->check->name))
                text_list_add(&damaged, planned->check->name);
        }
        if (!planned->made->seeded)
            json_object_set_new(unseeded, key, json_true());
        case_free(planned->made);
        planned->made = NULL;
    }
    run_plan_close(&run_plan);
    free(request.checks);
    json_decref(list);
}

TEST(quick_fits_a_small_gpu_in_every_shard) {
    for (uint64_t seed = 0; seed < SHARD_COUNT; seed++)
        make_all(&small_gpu, PROFILE_QUICK, seed, "", false);
}

/* Between them, the two devices support every check. */
TEST(every_check_fits_its_device_and_fails_on_damaged_output) {
    make_all(&large_gpu, PROFILE_QUICK, UINT64_MAX, "", true);
    make_all(&small_gpu, PROFILE_DEEP, 1, "", true);
    make_all(&large_gpu, PROFILE_DEEP, 1, "throughput.bf16", true);
    make_all(&large_gpu, PROFILE_HUNT, 1, "unit.fp32", true);
    json_t *list = catalogue_to_json();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const Check *check = catalogue_find(json_get_text(json_array_get(list, i), "name"));
        if (check->make && !text_list_has(&damaged, check->name))
            fail_msg("%s made no case for either device", check->name);
    }
    text_list_clear(&damaged);
    json_decref(list);
}

TEST(the_host_predicts_no_floating_point_sum_of_rdna_3) {
    Device amd = large_gpu;
    snprintf(amd.platform_key, sizeof amd.platform_key, "amd");
    amd.limits.compute_capability = 0;
    const Check *checks[] = {catalogue_find("matrix.fp16"), catalogue_find("matrix.bf16"),
                             catalogue_find("matrix.int8")};
    WorkerRequest request = {.profile = PROFILE_QUICK, .checks = checks, .check_count = COUNT_OF(checks)};
    RunPlan run_plan;
    run_plan_open(&run_plan, &request, &amd);
    size_t unpredicted = 0;
    for (size_t i = 0; i < run_plan.variant_count; i++) {
        PlannedVariant *planned = &run_plan.variants[i];
        current = planned;
        planned->unit->group_limit = 256;
        run_plan_make(&run_plan, planned, &(CaseContext){.calibrate = pretend_calibration});
        const Case *test = planned->made;
        bool is_predicted = test->comparisons[test->comparison_count - 1]->expected.kind == DATA_BYTES;
        require(is_predicted == (!text_equal(planned->variant->name, "wmma") || planned->check == checks[2]));
        unpredicted += !is_predicted;
        damage(test);
        case_free(planned->made);
        planned->made = NULL;
    }
    assert_int_equal(unpredicted, 2);
    run_plan_close(&run_plan);
}

/* Whether the card stands idle before each heating launch and before the test, as against before none. */
static bool heats_in_bursts(const Case *test) {
    size_t heating = 0;
    while (text_equal(test->steps[heating]->kernel, "heat"))
        heating++;
    require(heating > 1);
    bool has_bursts = test->steps[0]->idle_ns;
    for (size_t i = 0; i <= heating; i++)
        require((test->steps[i]->idle_ns > 0) == has_bursts && test->steps[i]->idle_ns <= 20 * NS_PER_MS);
    return has_bursts;
}

TEST(a_hunt_heats_the_card_before_each_round_and_now_and_then_in_bursts) {
    enum { ROUNDS = 100 };
    const Check *check = catalogue_find("unit.int32");
    WorkerRequest request = {.profile = PROFILE_HUNT, .checks = &check, .check_count = 1};
    RunPlan run_plan;
    run_plan_open(&run_plan, &request, &large_gpu);
    PlannedVariant *planned = run_plan.variants;
    current = planned;
    planned->unit->group_limit = 256;
    unsigned in_bursts = 0;
    for (planned->round = 0; planned->round < ROUNDS; planned->round++) {
        run_plan_make(&run_plan, planned, &(CaseContext){.calibrate = pretend_calibration});
        in_bursts += heats_in_bursts(planned->made);
        case_free(planned->made);
        planned->made = NULL;
    }
    assert_in_range(in_bursts, ROUNDS / 8, ROUNDS / 2);
    run_plan_close(&run_plan);
}

/* The seeds below SHARD_COUNT are covered above. */
TEST(random_transfers_stay_in_their_buffers) {
    for (uint64_t seed = SHARD_COUNT; seed < 100; seed++)
        make_all(&small_gpu, PROFILE_QUICK, seed, "memory.transfers", false);
}

static void note_variants(json_t *seen, const Check *check, Profile profile, uint64_t seed) {
    WorkerRequest request = {.profile = profile, .seed = seed, .checks = &check, .check_count = 1};
    RunPlan run_plan;
    run_plan_open(&run_plan, &request, &large_gpu);
    for (size_t i = 0; i < run_plan.variant_count; i++)
        json_object_set_new(seen, run_plan.variants[i].variant->name, json_true());
    run_plan_close(&run_plan);
}

TEST(ten_shards_in_a_row_have_every_integer_type_at_every_width) {
    static const char *const names[] = {"arithmetic.integer_operators", "arithmetic.integer_built_ins"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_t *quick = json_object(), *deep = json_object();
        for (uint64_t seed = 15; seed < 25; seed++)
            note_variants(quick, catalogue_find(names[i]), PROFILE_QUICK, seed);
        note_variants(deep, catalogue_find(names[i]), PROFILE_DEEP, 0);
        assert_int_equal(json_object_size(deep), 8 * (1 + VECTOR_WIDTH_COUNT));
        assert_true(json_equal(quick, deep));
        json_decref(quick);
        json_decref(deep);
    }
}

TEST(names_are_unique_and_plain) {
    json_t *list = catalogue_to_json(), *seen = json_object();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_get_text(json_array_get(list, i), "name");
        assert_int_equal(strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_."), strlen(name));
        json_object_set_new(seen, name, json_true());
    }
    assert_int_equal(json_object_size(seen), json_array_size(list));
    json_decref(seen);
    json_decref(list);
}

TEST(no_speed_is_measured_after_much_memory_was_freed) {
    json_t *list = catalogue_to_json();
    bool has_swept = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        assert_false(has_swept && catalogue_find(json_get_text(entry, "name"))->timed);
        has_swept |= text_equal(json_get_text(entry, "family"), "memory");
    }
    assert_true(has_swept);
    json_decref(list);
}

TEST(only_a_qualification_leaves_the_driver_less_than_a_tenth_of_the_memory) {
    Device device = large_gpu;
    device.limits.free_memory = 80000 * MIB;
    assert_int_equal(sweep_size(&device, PROFILE_DEEP), 72000 * MIB);
    device.limits.driver_room = 1000 * MIB;
    assert_int_equal(sweep_size(&device, PROFILE_DEEP), 79000 * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quick_fits_a_small_gpu_in_every_shard),
        cmocka_unit_test(every_check_fits_its_device_and_fails_on_damaged_output),
        cmocka_unit_test(the_host_predicts_no_floating_point_sum_of_rdna_3),
        cmocka_unit_test(a_hunt_heats_the_card_before_each_round_and_now_and_then_in_bursts),
        cmocka_unit_test(random_transfers_stay_in_their_buffers),
        cmocka_unit_test(ten_shards_in_a_row_have_every_integer_type_at_every_width),
        cmocka_unit_test(only_a_qualification_leaves_the_driver_less_than_a_tenth_of_the_memory),
        cmocka_unit_test(names_are_unique_and_plain),
        cmocka_unit_test(no_speed_is_measured_after_much_memory_was_freed),
    };
    unseeded = json_object();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(unseeded);
    return failures;
}

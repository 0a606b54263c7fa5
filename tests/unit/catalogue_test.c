/* Makes every check's cases for imaginary devices and many seeds. A crash while making a case, or a case that
 * oversteps a limit, would be blamed on a driver. */
#include "tests/unit/unit.h"

#include "kernels/checks/catalogue.h"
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
               .features = UINT32_MAX & ~(uint32_t)(FEATURE_SHARED_MEMORY | FEATURE_GROUP_COLLECTIVES)}};
static const Device small_gpu = {.type = DEVICE_GPU,
                                 .limits = {.c_version = 300,
                                            .compute_units = 1,
                                            .max_group_size = 64,
                                            .max_item_sizes = {64, 32, 4},
                                            .global_memory = 256 * MIB,
                                            .max_allocation = 64 * MIB,
                                            .local_memory = 32768,
                                            .features = UINT32_MAX & ~(uint32_t)FEATURE_SHARED_MEMORY}};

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

static bool holds(const Buffer *buffer, size_t offset, const Transfer *moved, size_t pitch, size_t height) {
    size_t last_row = (MAX(moved->slices, 1) - 1) * height + MAX(moved->rows, 1) - 1;
    return offset + last_row * pitch + moved->size <= buffer->count * type_size(buffer->type);
}

static void validate(const Case *test, const DeviceLimits *limits) {
    require(test->skip_reason || test->comparison_count);
    for (size_t i = 0; i < test->buffer_count; i++)
        require(test->buffers[i]->count);
    for (size_t i = 0; !test->skip_reason && i < test->step_count; i++) {
        const Transfer *moved = &test->steps[i]->transfer;
        if (test->steps[i]->kind == STEP_LAUNCH) {
            validate_launch(test->steps[i], limits);
        } else {
            require(moved->size &&
                    holds(moved->to, moved->to_offset, moved, moved->to_pitch, moved->to_height));
            require(!moved->from ||
                    holds(moved->from, moved->from_offset, moved, moved->from_pitch, moved->from_height));
        }
    }
}

/* A check may want the device's answers, which no one can give here: its case is then left unmade. */
static bool pretend_calibration(CaseContext *context, Case *calibration, int64_t *steps_ns) {
    bool *wants_answers = context->harness;
    validate(calibration, &context->device->limits);
    for (size_t i = 0; i < calibration->buffer_count; i++)
        *wants_answers |= calibration->buffers[i]->kept != NULL;
    *steps_ns = current->check->timed ? 5000000 : 1000;
    case_free(calibration);
    return !*wants_answers;
}

static void make_all(const Device *device, Profile profile, uint64_t seed, const char *prefix) {
    json_t *list = catalogue_to_json();
    WorkerRequest request = {.profile = profile, .seed = seed};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const Check *check = catalogue_find(json_get_text(json_array_get(list, i), "name"));
        /* Generated kernels have no maker of cases. */
        if (check && check->from != PROFILE_FUZZ && strncmp(check->name, prefix, strlen(prefix)) == 0 &&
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
        current = planned;
        planned->unit->group_limit = MIN(256, device->limits.max_group_size);
        bool wants_answers = false;
        run_plan_make(&run_plan, planned,
                      &(CaseContext){.calibrate = pretend_calibration, .harness = &wants_answers});
        if (!wants_answers)
            validate(planned->made, &device->limits);
        case_free(planned->made);
        planned->made = NULL;
    }
    run_plan_close(&run_plan);
    free(request.checks);
    json_decref(list);
}

TEST(quick_fits_a_small_gpu_in_every_shard) {
    for (uint64_t seed = 0; seed < SHARD_COUNT; seed++)
        make_all(&small_gpu, PROFILE_QUICK, seed, "");
}

TEST(quick_fits_a_large_gpu) {
    make_all(&large_gpu, PROFILE_QUICK, UINT64_MAX, "");
}

TEST(deep_fits_a_small_gpu) {
    make_all(&small_gpu, PROFILE_DEEP, 1, "");
}

TEST(random_transfers_stay_in_their_buffers) {
    for (uint64_t seed = 0; seed < 100; seed++)
        make_all(&small_gpu, PROFILE_QUICK, seed, "memory.transfers");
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quick_fits_a_small_gpu_in_every_shard),
        cmocka_unit_test(quick_fits_a_large_gpu),
        cmocka_unit_test(deep_fits_a_small_gpu),
        cmocka_unit_test(random_transfers_stay_in_their_buffers),
        cmocka_unit_test(names_are_unique_and_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* usage: print-programs PLATFORM CAPABILITY SUB-GROUP PROFILE CHECK...
 * Prints, as a JSON array, the program of each variant that the checks have for an imaginary GPU. The first
 * three arguments are its platform's key, and its compute_capability and matrix_sub_group. */
#include <stdio.h>
#include <stdlib.h>

#include "kernels/checks/catalogue.h"
#include "kernels/harness/run_plan.h"

static json_t *list_programs(const WorkerRequest *request, const Device *device) {
    json_t *programs = json_array();
    RunPlan run_plan;
    run_plan_open(&run_plan, request, device);
    for (const PlannedVariant *each = run_plan.variants; each < run_plan.variants + run_plan.variant_count;
         each++)
        if (each->unit)
            json_array_append_new(programs, json_pack("{ss ss ss}", "check", each->check->name, "variant",
                                                      each->variant->name, "source", each->unit->standalone));
    run_plan_close(&run_plan);
    return programs;
}

int main(int argc, char **argv) {
    WorkerRequest request = {0};
    Problem problem;
    if (argc < 6 || !profile_parse(argv[4], &request.profile, &problem))
        return 2;
    Device device = {
        .type = DEVICE_GPU,
        .limits = {.c_version = 120,
                   .local_memory = 49152,
                   .compute_capability = strtoull(argv[2], NULL, 10),
                   .matrix_sub_group = strtoull(argv[3], NULL, 10),
                   .features = FEATURE_INT64 | FEATURE_FP16 | FEATURE_FP64 | FEATURE_FP32_HARDWARE_FMA}};
    text_copy_line(device.platform_key, sizeof device.platform_key, argv[1]);
    for (int i = 5; i < argc; i++)
        if (catalogue_find(argv[i]))
            *APPEND(request.checks, request.check_count) = catalogue_find(argv[i]);
    json_t *programs = list_programs(&request, &device);
    json_dumpf(programs, stdout, 0);
    json_decref(programs);
    free(request.checks);
    return 0;
}

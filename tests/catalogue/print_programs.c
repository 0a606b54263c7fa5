/* usage: print-programs PROFILE CHECK... <DEVICE
 * Prints, as a JSON array, the program of each variant that the checks have for an imaginary device. */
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
            json_array_append_new(programs, json_pack("{ss ss ss ss}", "check", each->check->name, "variant",
                                                      each->variant->name, "source", each->unit->standalone,
                                                      "options", each->unit->options));
    run_plan_close(&run_plan);
    return programs;
}

int main(int argc, char **argv) {
    WorkerRequest request = {0};
    Problem problem;
    Device device;
    json_t *given = json_loadf(stdin, 0, NULL);
    bool has_device = device_from_json(given, &device);
    json_decref(given);
    if (argc < 3 || !has_device || !profile_parse(argv[1], &request.profile, &problem))
        return 2;
    for (int i = 2; i < argc; i++)
        if (catalogue_find(argv[i]))
            *APPEND(request.checks, request.check_count) = catalogue_find(argv[i]);
    json_t *programs = list_programs(&request, &device);
    json_dumpf(programs, stdout, 0);
    json_decref(programs);
    free(request.checks);
    return 0;
}

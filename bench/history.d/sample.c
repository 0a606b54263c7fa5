#include "bench/history.d/sample.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/util/embedded.h"

extern const EmbeddedFile bench_samples[];

static const json_t *real_run(void) {
    static json_t *run;
    if (!run)
        run = json_loads(embedded_find(bench_samples, "run")->bytes, 0, NULL);
    return run;
}

Device sample_device(unsigned number) {
    char key[DEVICE_KEY_SIZE];
    snprintf(key, sizeof key, "card%u%u", number / SAMPLE_RIG_SIZE, number % SAMPLE_RIG_SIZE);
    json_t *json = json_pack("{so ss ss ss ss ss ss ss ss s{ss} sO}", //
                             "id", json_sprintf("nvidia-%s", key),    //
                             "name", "NVIDIA H100 80GB HBM3",         //
                             "vendor", "NVIDIA Corporation",          //
                             "platform", "NVIDIA CUDA",               //
                             "platform_key", "nvidia",                //
                             "driver_version", "580.178.04",          //
                             "opencl_version", "OpenCL 3.0 CUDA",     //
                             "library", "libstand-in.so",             //
                             "type", "gpu", "keys", "uuid", key,      //
                             "limits", json_object_get(real_run(), "limits"));
    Device device;
    if (!device_from_json(json, &device))
        abort();
    json_decref(json);
    return device;
}

const json_t *sample_results(void) {
    return json_object_get(real_run(), "results");
}

static double near_one(Random *random) {
    return 0.99 + (double)random_between(random, 0, 1000000) * 2e-8;
}

static void vary_time(int64_t *ns, Random *random) {
    if (*ns > 0)
        *ns = (int64_t)((double)*ns * near_one(random));
}

/* The H100's run lacks cases and maps, so its faults get those of a planted one, different each time. */
static void add_case_and_map(json_t *evidence, Random *random) {
    static json_t *planted;
    if (!planted)
        planted = json_loads(embedded_find(bench_samples, "fault")->bytes, 0, NULL);
    json_t *fault = json_deep_copy(planted), *mismatch;
    json_t *counts = json_object_get(json_object_get(fault, "map"), "counts");
    for (int i = 0; i < 16; i++)
        json_array_set_new(counts, random_next(random) % json_array_size(counts),
                           json_integer((json_int_t)random_between(random, 1, 999)));
    json_object_set_new(json_object_get(fault, "case"), "seed", json_hex(random_next(random)));
    size_t i;
    json_array_foreach(json_object_get(evidence, "mismatches"), i, mismatch) {
        json_object_set(mismatch, "expected_text", json_object_get(mismatch, "expected"));
        json_object_set(mismatch, "actual_text", json_object_get(mismatch, "actual"));
        json_object_set_new(mismatch, "index", json_sprintf("%" PRIu64, random_between(random, 0, 9999)));
        json_object_update_missing(mismatch, json_object_get(fault, "mismatch"));
    }
    json_object_del(fault, "mismatch");
    json_object_update_new(evidence, fault);
}

Result sample_result(size_t index, Random *random) {
    json_t *json = json_deep_copy(json_array_get(sample_results(), index)), *metric;
    Result result;
    if (!result_from_json(json, &result))
        abort();
    json_decref(json);
    vary_time(&result.build_ns, random);
    vary_time(&result.kernel_ns, random);
    vary_time(&result.wall_ns, random);
    const char *name;
    json_object_foreach(result.metrics, name, metric) {
        json_t *value = json_object_get(metric, "value");
        json_real_set(value, json_real_value(value) * near_one(random));
    }
    if (json_object_get(result.evidence, "inputs"))
        json_object_set_new(result.evidence, "inputs", json_hex(random_next(random)));
    /* The worst case for storage: no known defect ever reads the same twice. */
    json_t *mismatch = json_array_get(json_object_get(result.evidence, "mismatches"), 0);
    if (mismatch) {
        json_object_set_new(mismatch, "actual", json_hex(random_next(random)));
        add_case_and_map(result.evidence, random);
        result_set(&result, result.outcome, result.phase, result.signature, "%s (%" PRIx64 ")",
                   result.message, random_next(random));
    }
    return result;
}

#include "common/model/speed_metrics.h"

#include <math.h>

#define BANDWIDTH "gpuvet_bandwidth_bytes_per_second", "The latest verified bandwidth.", "figure"
#define FLOPS "gpuvet_flops", "The latest verified floating-point operations a second.", "figure"

const SpeedMetric speed_metrics[SPEED_METRIC_COUNT] = {
    {"throughput.memory_bandwidth", "write_bandwidth", "GB/s", {BANDWIDTH, "memory_write", 1e9}},
    {"throughput.memory_bandwidth", "read_bandwidth", "GB/s", {BANDWIDTH, "memory_read", 1e9}},
    {"throughput.fp32", "flop_rate", "GFLOP/s", {FLOPS, "fp32", 1e9}},
    {"throughput.fp64", "flop_rate", "GFLOP/s", {FLOPS, "fp64", 1e9}},
    {"throughput.transfer", "to_device", "GB/s", {BANDWIDTH, "to_device", 1e9}},
    {"throughput.transfer", "to_host", "GB/s", {BANDWIDTH, "to_host", 1e9}},
    {"throughput.launch_latency",
     "launch_latency",
     "us",
     {"gpuvet_launch_latency_seconds", "The latest time from asking for a tiny launch to its end.",
      .scale = 1e-6}},
};

double speed_in_run(const SpeedMetric *metric, const Run *run) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result->outcome == OUTCOME_PASS && text_equal(result->check, metric->check))
            return fmax(
                json_number_value(json_object_get(json_object_get(result->metrics, metric->metric), "value")),
                0);
    return 0;
}

json_t *speed_to_json(const SpeedMetric *metric, double value) {
    return json_pack("{ss ss ss sf}", "check", metric->check, "metric", metric->metric, "unit", metric->unit,
                     "value", value);
}

double speed_in_list(const SpeedMetric *metric, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (text_equal(json_get_text(item, "check"), metric->check) &&
            text_equal(json_get_text(item, "metric"), metric->metric))
            return json_number_value(json_object_get(item, "value"));
    }
    return 0;
}

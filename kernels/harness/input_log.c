#include "kernels/harness/input_log.h"

#include "common/case/data_json.h"
#include "kernels/harness/events.h"

void input_log_begin(const PlannedVariant *planned) {
    events_send("input_log", json_pack("{sI sI sb}", "group_limit", (json_int_t)planned->unit->group_limit,
                                       "round", (json_int_t)planned->round, "shared", planned->unit->shared));
}

void input_log_add(CaseContext *context, void *bytes, size_t size) {
    (void)context;
    Data data = {.kind = DATA_BYTES, .bytes = bytes};
    events_send("input", json_pack("{so}", "bytes", data_to_json(&data, TYPE_UCHAR, 0, size)));
}

typedef struct {
    const json_t *inputs;
    size_t next;
    Case *last_calibration;
} LogReader;

static void recall(CaseContext *context, void *bytes, size_t size) {
    LogReader *reader = context->harness;
    Data data;
    data_view(&(Data){.kind = DATA_FILL}, TYPE_UCHAR, 0, size, bytes);
    data_from_json(json_array_get(reader->inputs, reader->next++), TYPE_UCHAR, 0, size, bytes, &data);
}

static bool recall_calibration(CaseContext *context, Case *calibration, int64_t *steps_ns) {
    LogReader *reader = context->harness;
    bool passed = reader->next < json_array_size(reader->inputs);
    recall(context, steps_ns, sizeof *steps_ns);
    if (passed || reader->last_calibration)
        case_free(calibration);
    else
        reader->last_calibration = calibration;
    return passed;
}

Case *input_log_replay(const RunPlan *run_plan, PlannedVariant *planned, const json_t *log) {
    LogReader reader = {.inputs = json_object_get(log, "inputs_taken")};
    planned->unit->group_limit = (uint64_t)MAX(json_get_integer(log, "group_limit", 1), 1);
    planned->round = (uint64_t)json_get_integer(log, "round", 0);
    run_plan_make(
        run_plan, planned,
        &(CaseContext){.calibrate = recall_calibration, .record_input = recall, .harness = &reader});
    return reader.last_calibration;
}

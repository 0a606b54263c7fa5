#include "kernels/harness/execute.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/protocol.h"
#include "kernels/harness/capture.h"
#include "kernels/harness/events.h"
#include "kernels/harness/storage.h"

enum { READ_CHUNK = 4 * 1024 * 1024, LAUNCHES_DESCRIBED = 4 };

typedef struct {
    const Session *session;
    const Unit *unit;
    const Case *test;
    Result *result;
    Storage *storage; /* by buffer number */
    const char *phase;
    Refusal refusal;
} Execution;

static void enter(Execution *execution, const char *phase) {
    execution->phase = phase;
    events_phase(execution->result, phase);
}

static bool set_arguments(Execution *execution, cl_kernel kernel, const Step *step) {
    for (size_t i = 0; i < step->argument_count; i++) {
        const Argument *argument = &step->arguments[i];
        bool is_buffer = argument->kind == ARGUMENT_BUFFER;
        if (!CALL(&execution->refusal, clSetKernelArg, kernel, (cl_uint)i,
                  is_buffer ? sizeof(cl_mem) : argument->size,
                  is_buffer ? &execution->storage[argument->buffer->number].payload : argument->bytes))
            return false;
    }
    return true;
}

static int64_t elapsed_ns(cl_event event) {
    cl_ulong start = 0, end = 0;
    bool timed =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ==
            CL_SUCCESS &&
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) == CL_SUCCESS;
    return timed && end && end >= start && end - start <= INT64_MAX ? (int64_t)(end - start) : UNMEASURED;
}

static bool launch(Execution *execution, const Step *step) {
    Refusal *refusal = &execution->refusal;
    cl_kernel kernel = unit_kernel(execution->unit, step->kernel, refusal);
    if (!kernel || !set_arguments(execution, kernel, step))
        return false;
    size_t global[3], local[3], offset[3];
    for (size_t d = 0; d < 3; d++) {
        global[d] = step->range.global[d];
        local[d] = step->range.local[d];
        offset[d] = step->range.offset[d];
    }
    cl_event event = NULL;
    if (!CALL(refusal, clEnqueueNDRangeKernel, execution->session->queue, kernel, step->range.dimensions,
              offset[0] || offset[1] || offset[2] ? offset : NULL, global, local[0] ? local : NULL, 0, NULL,
              &event))
        return false;
    bool finished = CALL(refusal, clFinish, execution->session->queue);
    if (!event)
        return finished;
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    finished = finished && accepted(refusal, "clEnqueueNDRangeKernel", MIN(status, CL_SUCCESS));
    result_add_time(&execution->result->kernel_ns, elapsed_ns(event));
    clReleaseEvent(event);
    return finished;
}

static bool judge_buffer(Execution *execution, Judge *judge, const Comparison *comparison) {
    const Storage *storage = &execution->storage[comparison->buffer->number];
    size_t element = type_size(comparison->buffer->type), chunk = MIN(storage->size, READ_CHUNK);
    void *actual = xmalloc(chunk);
    bool read = true;
    for (size_t at = 0; read && at < storage->size; at += chunk) {
        size_t size = MIN(chunk, storage->size - at);
        read = storage_read(storage, at, size, actual, &execution->refusal);
        if (read && comparison->kind == COMPARE_TALLY)
            judge_tally(judge, comparison, actual);
        else if (read)
            judge_elements(judge, comparison, at / element, size / element, actual);
    }
    free(actual);
    return read;
}

static bool judge_outputs(Execution *execution) {
    const Case *test = execution->test;
    Judge *judge = judge_open(test);
    bool read = true;
    for (size_t i = 0; read && i < test->comparison_count; i++) {
        if (test->comparisons[i]->kind == COMPARE_PRINTED) {
            char *printed = capture_take();
            judge_printed(judge, test->comparisons[i], printed);
            free(printed);
        } else {
            read = judge_buffer(execution, judge, test->comparisons[i]);
        }
    }
    for (size_t i = 0; read && i < test->buffer_count; i++)
        read = storage_judge_guards(&execution->storage[i], judge, &execution->refusal);
    judge_close(judge, read ? execution->result : NULL);
    return read;
}

static bool run_steps(Execution *execution) {
    const Case *test = execution->test;
    enter(execution, PHASE_PREPARE);
    for (size_t i = 0; i < test->buffer_count; i++)
        if (!storage_open(&execution->storage[i], execution->session, test->buffers[i], &execution->refusal))
            return false;
    free(capture_take());
    enter(execution, PHASE_LAUNCH);
    for (size_t i = 0; i < test->step_count; i++)
        if (!launch(execution, test->steps[i]))
            return false;
    enter(execution, PHASE_READ);
    return judge_outputs(execution);
}

/* A device is never asked for more than it says it has. */
static bool fits(const Session *session, const Case *test, Result *result) {
    const DeviceLimits *limits = &session->device.limits;
    uint64_t total = 0, largest = 0;
    for (size_t i = 0; i < test->buffer_count; i++) {
        const Buffer *buffer = test->buffers[i];
        uint64_t size =
            buffer->count * type_size(buffer->type) + (buffer->guarded ? 2 * session->guard_size : 0);
        total += size;
        largest = MAX(largest, size);
    }
    if (largest <= limits->max_allocation && total <= limits->global_memory)
        return true;
    result_set(result, OUTCOME_SKIP, NULL, NULL,
               "needs %" PRIu64 " MiB of memory, %" PRIu64 " of them in one buffer: more than the device has",
               total >> 20, largest >> 20);
    return false;
}

static bool refused_range(const Refusal *refusal) {
    cl_int code = refusal->code;
    return text_equal(refusal->call, "clEnqueueNDRangeKernel") &&
           (code == CL_INVALID_GLOBAL_WORK_SIZE || code == CL_INVALID_GLOBAL_OFFSET ||
            code == CL_INVALID_VALUE || code == CL_INVALID_WORK_GROUP_SIZE ||
            code == CL_INVALID_WORK_ITEM_SIZE || code == CL_OUT_OF_RESOURCES);
}

static void describe_launches(const Case *test, Result *result) {
    Text launches = {0};
    for (size_t i = 0; i < MIN(test->step_count, LAUNCHES_DESCRIBED); i++) {
        char *range = range_describe(&test->steps[i]->range);
        text_printf(&launches, "%s%s: %s", i ? "; " : "", test->steps[i]->kernel, range);
        free(range);
    }
    if (test->step_count > LAUNCHES_DESCRIBED)
        text_printf(&launches, "; and %zu more", test->step_count - LAUNCHES_DESCRIBED);
    json_object_set_new(result->evidence, "launch", json_text(launches.bytes));
    json_object_set_new(result->evidence, "options", json_text(test->options));
    free(launches.bytes);
}

void execute_case(const Session *session, const Unit *unit, const Case *test, Result *result) {
    if (test->skip_reason) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", test->skip_reason);
        return;
    }
    if (!fits(session, test, result))
        return;
    Execution execution = {.session = session, .unit = unit, .test = test, .result = result};
    execution.storage = xcalloc(test->buffer_count, sizeof(Storage));
    if (!run_steps(&execution)) {
        if (test->may_be_refused && refused_range(&execution.refusal))
            result_set(result, OUTCOME_SKIP, NULL, NULL, "the driver refuses a range this large with %s",
                       refusal_code_name(execution.refusal.code).text);
        else
            refusal_judge(&execution.refusal, execution.phase, result);
    }
    if (outcome_is_fault(result->outcome))
        describe_launches(test, result);
    for (size_t i = 0; i < test->buffer_count; i++)
        storage_close(&execution.storage[i]);
    free(execution.storage);
}

#include "kernels/harness/execute.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "kernels/harness/compare_streams.h"
#include "kernels/harness/events.h"
#include "kernels/harness/printf_capture.h"
#include "kernels/harness/spacer.h"
#include "kernels/harness/steps.h"

enum { READ_CHUNK = 4 * 1024 * 1024 };

typedef struct {
    const Session *session;
    const SourceUnit *unit;
    const Case *test;
    Result *result;
    Allocation *allocation; /* by buffer number */
    Steps *steps;
    const char *phase;
    ClError cl_error;
    StepTime *times; /* by step */
    bool *used;      /* by buffer number: a step has used it */
    TextList launched;
} Execution;

static void enter(Execution *execution, const char *phase) {
    execution->phase = phase;
    events_phase(execution->result, phase);
}

static bool compare_buffer(Execution *execution, Comparer *comparer, const Comparison *comparison) {
    const Allocation *allocation = &execution->allocation[comparison->buffer->number];
    size_t element = type_size(comparison->buffer->type), chunk = MIN(allocation->size, READ_CHUNK);
    void *actual = xmalloc(chunk);
    bool read = true;
    for (size_t at = 0; read && at < allocation->size; at += chunk) {
        size_t size = MIN(chunk, allocation->size - at);
        read = allocation_read(allocation, at, size, actual, &execution->cl_error);
        if (read && comparison->kind == COMPARE_TALLY)
            compare_tally(comparer, comparison, actual);
        else if (read)
            compare_elements(comparer, comparison, at / element, size / element, actual);
    }
    free(actual);
    return read;
}

static bool compare_records(Execution *execution, StreamComparer *comparer, const Comparison *comparison) {
    const Allocation *allocation = &execution->allocation[comparison->buffer->number];
    void *records = xmalloc(allocation->size);
    bool read = allocation_read(allocation, 0, allocation->size, records, &execution->cl_error);
    if (read)
        compare_streams(comparer, comparison, records);
    free(records);
    return read;
}

static bool compare_outputs(Execution *execution) {
    const Case *test = execution->test;
    Comparer *comparer = compare_open(test);
    StreamComparer *streams = compare_streams_open(execution->session->device.limits.compute_units);
    bool read = true;
    for (size_t i = 0; read && i < test->comparison_count; i++) {
        if (test->comparisons[i]->kind == COMPARE_PRINTED) {
            char *printed = printf_capture_take();
            compare_printed(comparer, test->comparisons[i], printed);
            free(printed);
        } else if (test->comparisons[i]->kind == COMPARE_STREAMS) {
            read = compare_records(execution, streams, test->comparisons[i]);
        } else {
            read = compare_buffer(execution, comparer, test->comparisons[i]);
        }
    }
    for (size_t i = 0; read && i < test->buffer_count; i++)
        read = allocation_compare_guards(&execution->allocation[i], comparer, &execution->cl_error);
    compare_close(comparer, read ? execution->result : NULL);
    compare_streams_close(streams, read ? execution->result : NULL);
    return read;
}

static bool is_first_use(Execution *execution, const Buffer *buffer) {
    if (!buffer || execution->used[buffer->number])
        return false;
    execution->used[buffer->number] = true;
    return true;
}

/* Drivers allocate lazily: a buffer at its first use, and private memory at a kernel's first launch. */
static bool may_allocate(Execution *execution, const Step *step) {
    bool first = is_first_use(execution, step->transfer.from);
    first |= is_first_use(execution, step->transfer.to);
    for (size_t i = 0; i < step->argument_count; i++)
        first |= is_first_use(execution, step->arguments[i].buffer);
    if (step->kind != STEP_LAUNCH || text_list_has(&execution->launched, step->kernel))
        return first;
    text_list_add(&execution->launched, step->kernel);
    return true;
}

static bool allocate_buffers(Execution *execution) {
    const Case *test = execution->test;
    Spacer spacer = spacer_open(execution->session, test);
    bool opened = true;
    for (size_t i = 0; opened && i < test->buffer_count; i++)
        opened = allocation_open(execution->allocation, execution->session, test->buffers[i],
                                 &execution->cl_error);
    spacer_close(&spacer, execution->allocation, test->buffer_count);
    return opened;
}

static bool run_steps(Execution *execution) {
    const Case *test = execution->test;
    UsageMonitor *monitor = execution->session->monitor;
    usage_monitor_note(monitor, ACTIVITY_ALLOCATING);
    enter(execution, PHASE_PREPARE);
    if (!allocate_buffers(execution))
        return false;
    usage_monitor_rest(monitor, test->buffer_count, 0);
    free(printf_capture_take());
    enter(execution, PHASE_LAUNCH);
    for (size_t i = 0; i < test->step_count; i++) {
        bool allocates = may_allocate(execution, test->steps[i]) || (i && test->steps[i - 1]->unawaited);
        usage_monitor_note(monitor, allocates ? ACTIVITY_ALLOCATING : ACTIVITY_WORKING);
        if (!steps_run_next(execution->steps, &execution->times[i], &execution->cl_error))
            return false;
        const StepTime *time = &execution->times[i];
        if (!test->steps[i]->unawaited)
            usage_monitor_rest(monitor, 1, time->device_ns == UNMEASURED ? time->host_ns : time->device_ns);
    }
    usage_monitor_note(monitor, ACTIVITY_ALLOCATING);
    enter(execution, PHASE_READ);
    for (size_t i = 0; i < test->buffer_count; i++) {
        const Allocation *allocation = &execution->allocation[i];
        if (test->buffers[i]->kept &&
            !allocation_read(allocation, 0, allocation->size, test->buffers[i]->kept, &execution->cl_error))
            return false;
    }
    return compare_outputs(execution);
}

/* A device is never asked for more than it says it has. */
static bool fits(const Session *session, const Case *test, Result *result) {
    const DeviceLimits *limits = &session->device.limits;
    uint64_t total = 0, largest = 0;
    for (size_t i = 0; i < test->buffer_count; i++) {
        const Buffer *buffer = test->buffers[i];
        char *lack = allocation_lack(session, buffer);
        if (lack) {
            result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", lack);
            free(lack);
            return false;
        }
        if (buffer->on_host || buffer->parent)
            continue;
        uint64_t size =
            buffer->count * type_size(buffer->type) + (buffer->guarded ? 2 * session->guard_size : 0);
        total += size;
        largest = MAX(largest, size);
    }
    if (largest <= limits->max_allocation &&
        total <= (limits->free_memory ? limits->free_memory : limits->global_memory))
        return true;
    result_set(result, OUTCOME_SKIP, NULL, NULL,
               "needs %" PRIu64 " MiB of memory, %" PRIu64
               " of them in one buffer: more than the device has free",
               total >> 20, largest >> 20);
    return false;
}

static bool refused_range(const ClError *cl_error) {
    cl_int code = cl_error->code;
    return text_equal(cl_error->call, "clEnqueueNDRangeKernel") &&
           (code == CL_INVALID_GLOBAL_WORK_SIZE || code == CL_INVALID_GLOBAL_OFFSET ||
            code == CL_INVALID_VALUE || code == CL_INVALID_WORK_GROUP_SIZE ||
            code == CL_INVALID_WORK_ITEM_SIZE || code == CL_OUT_OF_RESOURCES);
}

static void describe_launches(const Case *test, Result *result) {
    char *launches = case_describe_launches(test);
    json_object_set_new(result->evidence, "launch", json_text_or_null(launches));
    json_object_set_new(result->evidence, "options", json_text(test->options));
    free(launches);
}

static int by_size(const void *a, const void *b) {
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static void set_rate(const Execution *execution, const Rate *rate) {
    const Case *test = execution->test;
    int64_t *times = xcalloc(test->step_count, sizeof *times);
    size_t count = 0;
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i]->rate == rate) {
            const StepTime *time = &execution->times[i];
            times[count++] = rate->host_clock || time->device_ns <= 0 ? time->host_ns : time->device_ns;
        }
    qsort(times, count, sizeof *times, by_size);
    int64_t median = times[count / 2];
    result_set_metric(execution->result, rate->name,
                      rate->work > 0 ? rate->work / (double)median : (double)median / 1000, rate->unit);
    free(times);
}

/* Returns the time of all steps: the host's, unless the case asks for the device's. */
static int64_t record_figures(const Execution *execution) {
    const Case *test = execution->test;
    Result *result = execution->result;
    int64_t steps_ns = 0;
    for (size_t i = 0; i < test->metric_count; i++)
        result_set_metric(result, test->metrics[i].name, test->metrics[i].value, test->metrics[i].unit);
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        const StepTime *time = &execution->times[i];
        steps_ns += test->only_timed && time->device_ns > 0 ? time->device_ns : time->host_ns;
        if (step->kind == STEP_LAUNCH && time->host_ns)
            result_add_time(&result->kernel_ns, time->device_ns);
        /* The speed of a wrong answer means nothing. */
        if (step->rate && result->outcome == OUTCOME_PASS && (!i || test->steps[i - 1]->rate != step->rate))
            set_rate(execution, step->rate);
    }
    return steps_ns;
}

int64_t execute_case(const Session *session, const SourceUnit *unit, const Case *test, Result *result) {
    if (test->skip_reason) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", test->skip_reason);
        return 0;
    }
    if (!fits(session, test, result))
        return 0;
    Execution execution = {.session = session, .unit = unit, .test = test, .result = result};
    execution.allocation = xcalloc(test->buffer_count, sizeof(Allocation));
    execution.times = xcalloc(test->step_count, sizeof(StepTime));
    execution.used = xcalloc(test->buffer_count, sizeof(bool));
    execution.steps = steps_open(session, unit, test, execution.allocation);
    if (!run_steps(&execution)) {
        if (test->may_be_refused && refused_range(&execution.cl_error))
            result_set(result, OUTCOME_SKIP, NULL, NULL, "the driver refuses a range this large with %s",
                       cl_error_code_name(execution.cl_error.code).text);
        else
            cl_error_to_result(&execution.cl_error, execution.phase, result);
    }
    if (outcome_is_fault(result->outcome))
        describe_launches(test, result);
    int64_t steps_ns = record_figures(&execution);
    steps_close(execution.steps);
    for (size_t i = test->buffer_count; i-- > 0;)
        allocation_close(&execution.allocation[i]);
    usage_monitor_note(session->monitor, ACTIVITY_NONE);
    text_list_clear(&execution.launched);
    free(execution.used);
    free(execution.allocation);
    free(execution.times);
    return steps_ns;
}

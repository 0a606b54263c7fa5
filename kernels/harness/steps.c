#include "kernels/harness/steps.h"

#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "common/util/clock.h"

typedef struct {
    cl_command_queue queue;
    const Allocation *allocation;
    ClError *cl_error;
    cl_event event;
} QueuedCommand;

static bool set_arguments(const QueuedCommand *command, cl_kernel kernel, const Step *step) {
    for (size_t i = 0; i < step->argument_count; i++) {
        const Argument *argument = &step->arguments[i];
        bool is_buffer = argument->kind == ARGUMENT_BUFFER;
        if (!CALL(command->cl_error, clSetKernelArg, kernel, (cl_uint)i,
                  is_buffer ? sizeof(cl_mem) : argument->size,
                  is_buffer ? &command->allocation[argument->buffer->number].payload : argument->bytes))
            return false;
    }
    return true;
}

static bool enqueue_launch(QueuedCommand *command, cl_kernel kernel, const Range *range) {
    size_t global[3], local[3], offset[3];
    for (size_t d = 0; d < 3; d++) {
        global[d] = range->global[d];
        local[d] = range->local[d];
        offset[d] = range->offset[d];
    }
    return CALL(command->cl_error, clEnqueueNDRangeKernel, command->queue, kernel, range->dimensions,
                offset[0] || offset[1] || offset[2] ? offset : NULL, global, local[0] ? local : NULL, 0, NULL,
                &command->event);
}

/* One end of a transfer. Offsets count from the start of the whole buffer, guard zone included. */
typedef struct {
    cl_mem memory;
    uint8_t *host;
    size_t offset;
} TransferEnd;

static TransferEnd end_at(const QueuedCommand *command, const Buffer *buffer, size_t offset) {
    const Allocation *allocation = &command->allocation[buffer->number];
    return (TransferEnd){allocation->whole, allocation->host, allocation->guard_size + offset};
}

static bool enqueue_plain(QueuedCommand *command, TransferEnd from, TransferEnd to, size_t size) {
    if (from.host)
        return CALL(command->cl_error, clEnqueueWriteBuffer, command->queue, to.memory, CL_FALSE, to.offset,
                    size, from.host + from.offset, 0, NULL, &command->event);
    if (to.host)
        return CALL(command->cl_error, clEnqueueReadBuffer, command->queue, from.memory, CL_FALSE,
                    from.offset, size, to.host + to.offset, 0, NULL, &command->event);
    return CALL(command->cl_error, clEnqueueCopyBuffer, command->queue, from.memory, to.memory, from.offset,
                to.offset, size, 0, NULL, &command->event);
}

static void split_offset(size_t origin[3], size_t offset, size_t row_pitch, size_t slice_pitch) {
    size_t within_slice = slice_pitch ? offset % slice_pitch : offset;
    origin[0] = within_slice % row_pitch;
    origin[1] = within_slice / row_pitch;
    origin[2] = slice_pitch ? offset / slice_pitch : 0;
}

static bool enqueue_rectangle(QueuedCommand *command, TransferEnd from, TransferEnd to,
                              const Transfer *moved) {
    size_t source[3], target[3], region[3] = {moved->size, moved->rows, MAX(moved->slices, 1)};
    size_t from_slice = moved->from_height * moved->from_pitch, to_slice = moved->to_height * moved->to_pitch;
    split_offset(source, from.offset, moved->from_pitch, from_slice);
    split_offset(target, to.offset, moved->to_pitch, to_slice);
    if (from.host)
        return CALL(command->cl_error, clEnqueueWriteBufferRect, command->queue, to.memory, CL_FALSE, target,
                    source, region, moved->to_pitch, to_slice, moved->from_pitch, from_slice, from.host, 0,
                    NULL, &command->event);
    if (to.host)
        return CALL(command->cl_error, clEnqueueReadBufferRect, command->queue, from.memory, CL_FALSE, source,
                    target, region, moved->from_pitch, from_slice, moved->to_pitch, to_slice, to.host, 0,
                    NULL, &command->event);
    return CALL(command->cl_error, clEnqueueCopyBufferRect, command->queue, from.memory, to.memory, source,
                target, region, moved->from_pitch, from_slice, moved->to_pitch, to_slice, 0, NULL,
                &command->event);
}

static bool copy_through_map(QueuedCommand *command, TransferEnd from, TransferEnd to, size_t size) {
    TransferEnd device = from.host ? to : from;
    cl_int code;
    uint8_t *mapped =
        clEnqueueMapBuffer(command->queue, device.memory, CL_TRUE, from.host ? CL_MAP_WRITE : CL_MAP_READ,
                           device.offset, size, 0, NULL, NULL, &code);
    if (!cl_succeeded(command->cl_error, "clEnqueueMapBuffer", code))
        return false;
    memcpy(from.host ? mapped : to.host + to.offset, from.host ? from.host + from.offset : mapped, size);
    return CALL(command->cl_error, clEnqueueUnmapMemObject, command->queue, device.memory, mapped, 0, NULL,
                NULL);
}

static bool enqueue_transfer(QueuedCommand *command, const Step *step) {
    const Transfer *moved = &step->transfer;
    TransferEnd to = end_at(command, moved->to, moved->to_offset);
    if (step->kind == STEP_FILL)
        return CALL(command->cl_error, clEnqueueFillBuffer, command->queue, to.memory, step->pattern,
                    step->pattern_size, to.offset, moved->size, 0, NULL, &command->event);
    TransferEnd from = end_at(command, moved->from, moved->from_offset);
    return moved->rows     ? enqueue_rectangle(command, from, to, moved)
           : moved->mapped ? copy_through_map(command, from, to, moved->size)
                           : enqueue_plain(command, from, to, moved->size);
}

/* Some drivers answer with small constants, or with more time than has passed. */
static int64_t device_time(cl_event event, int64_t host_ns) {
    cl_ulong start = 0, end = 0;
    bool timed =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ==
            CL_SUCCESS &&
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) == CL_SUCCESS;
    return timed && end > 1000 && end >= start && end - start <= 2 * (cl_ulong)host_ns
               ? (int64_t)(end - start)
               : UNMEASURED;
}

bool step_run(const Step *step, const Session *session, const SourceUnit *unit, const Allocation *allocation,
              StepTime *time, ClError *cl_error) {
    QueuedCommand command = {.queue = session->queue, .allocation = allocation, .cl_error = cl_error};
    cl_kernel kernel = step->kind == STEP_LAUNCH ? unit_kernel(unit, step->kernel, cl_error) : NULL;
    if (step->kind == STEP_LAUNCH && !(kernel && set_arguments(&command, kernel, step)))
        return false;
    if (step->idle_ns)
        nanosleep(&(struct timespec){.tv_nsec = step->idle_ns}, NULL);
    int64_t start = clock_monotonic_ns();
    if (!(kernel ? enqueue_launch(&command, kernel, &step->range) : enqueue_transfer(&command, step)))
        return false;
    if (step->unawaited)
        return CALL(cl_error, clReleaseEvent, command.event);
    bool finished = CALL(cl_error, clFinish, session->queue);
    *time = (StepTime){.host_ns = clock_monotonic_ns() - start, .device_ns = UNMEASURED};
    if (!command.event)
        return finished;
    cl_int status = CL_COMPLETE;
    clGetEventInfo(command.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    time->device_ns = device_time(command.event, time->host_ns);
    clReleaseEvent(command.event);
    return finished && cl_succeeded(cl_error, "clFinish", MIN(status, CL_SUCCESS));
}

#include "kernels/harness/steps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "common/util/clock.h"
#include "kernels/harness/callbacks.h"

/* What a step has left for later ones. */
typedef struct {
    cl_event event;
    bool is_open;     /* a user event that nothing will complete yet */
    bool is_given_up; /* a callback releases the event */
} StepState;

struct Steps {
    const Session *session;
    const SourceUnit *unit;
    const Case *test;
    const Allocation *allocations;
    size_t next;
    bool keeps_events;
    StepState *states;                         /* by step */
    cl_command_queue queues[QUEUE_KIND_COUNT]; /* each is made at its first use */
    cl_sampler *samplers;
    size_t sampler_count;
    Callbacks *callbacks;
    cl_kernel kernel; /* of the launch that is being enqueued */
};

Steps *steps_open(const Session *session, const SourceUnit *unit, const Case *test,
                  const Allocation *allocations) {
    Steps *steps = xmalloc(sizeof *steps);
    *steps = (Steps){.session = session,
                     .unit = unit,
                     .test = test,
                     .allocations = allocations,
                     .keeps_events = case_uses_events(test),
                     .states = xcalloc(test->step_count, sizeof(StepState)),
                     .queues[QUEUE_MAIN] = session->queue,
                     .callbacks = callbacks_open()};
    return steps;
}

static bool pass_sampler(Steps *steps, cl_uint index, Sampler sampler, ClError *cl_error) {
    static const cl_addressing_mode modes[ADDRESSING_COUNT] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                               CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                               CL_ADDRESS_MIRRORED_REPEAT};
    cl_int code;
    cl_sampler handle =
        clCreateSampler(steps->session->context, sampler.normalized, modes[sampler.addressing],
                        sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code);
    if (!cl_succeeded(cl_error, "clCreateSampler", code))
        return false;
    *APPEND(steps->samplers, steps->sampler_count) = handle;
    return CALL(cl_error, clSetKernelArg, steps->kernel, index, sizeof(cl_sampler), &handle);
}

static bool pass_argument(Steps *steps, cl_uint index, const Argument *argument, ClError *cl_error) {
    if (argument->kind == ARGUMENT_SAMPLER)
        return pass_sampler(steps, index, argument->sampler, cl_error);
    if (argument->kind != ARGUMENT_BUFFER)
        return CALL(cl_error, clSetKernelArg, steps->kernel, index, argument->size, argument->bytes);
    const Allocation *allocation = &steps->allocations[argument->buffer->number];
    return allocation->kind->pass(allocation, steps->kernel, index, cl_error);
}

static bool prepare_launch(Steps *steps, const Step *step, ClError *cl_error) {
    steps->kernel = unit_kernel(steps->unit, step->kernel, cl_error);
    /* An argument that a user's test leaves out would keep an earlier test's buffer, which is gone. */
    cl_uint count = 0;
    if (steps->kernel)
        clGetKernelInfo(steps->kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    bool prepared =
        steps->kernel && cl_succeeded(cl_error, "clEnqueueNDRangeKernel",
                                      count > step->argument_count ? CL_INVALID_KERNEL_ARGS : CL_SUCCESS);
    for (cl_uint i = 0; prepared && i < step->argument_count; i++)
        prepared = pass_argument(steps, i, &step->arguments[i], cl_error);
    return prepared;
}

/* One function for each kind of step. */

static bool launch(Steps *steps, const Step *step, Command *command) {
    size_t global[3], local[3], offset[3];
    for (size_t d = 0; d < 3; d++) {
        global[d] = step->range.global[d];
        local[d] = step->range.local[d];
        offset[d] = step->range.offset[d];
    }
    return ENQUEUE(command, clEnqueueNDRangeKernel, steps->kernel, step->range.dimensions,
                   offset[0] || offset[1] || offset[2] ? offset : NULL, global, local[0] ? local : NULL);
}

static bool transfer(Steps *steps, const Step *step, Command *command) {
    const Transfer *moved = &step->transfer;
    const Allocation *from = &steps->allocations[moved->from->number],
                     *to = &steps->allocations[moved->to->number];
    const Allocation *leading = moved->from->on_host || moved->to->kind > moved->from->kind ? to : from;
    return leading->kind->transfer(command, from, to, moved);
}

static bool fill(Steps *steps, const Step *step, Command *command) {
    const Allocation *to = &steps->allocations[step->transfer.to->number];
    return to->kind->fill(command, to, step);
}

static bool marker_or_barrier(Steps *steps, const Step *step, Command *command) {
    (void)steps;
    return step->kind == STEP_MARKER ? CALL(command->cl_error, clEnqueueMarkerWithWaitList, command->queue,
                                            command->wait_count, command->waits, &command->event)
                                     : CALL(command->cl_error, clEnqueueBarrierWithWaitList, command->queue,
                                            command->wait_count, command->waits, &command->event);
}

static bool create_user_event(Steps *steps, const Step *step, Command *command) {
    cl_int code;
    command->event = clCreateUserEvent(steps->session->context, &code);
    steps->states[step_number(steps->test, step)].is_open = code == CL_SUCCESS;
    return cl_succeeded(command->cl_error, "clCreateUserEvent", code);
}

static bool signal_user_event(Steps *steps, const Step *step, Command *command) {
    StepState *state = &steps->states[step->waits[0]];
    state->is_open = false;
    return CALL(command->cl_error, clSetUserEventStatus, state->event, CL_COMPLETE);
}

static bool wait_for_events(Steps *steps, const Step *step, Command *command) {
    (void)steps, (void)step;
    return CALL(command->cl_error, clWaitForEvents, command->wait_count, command->waits);
}

static void *record_of(const Steps *steps, const Step *step) {
    const Allocation *to = &steps->allocations[step->transfer.to->number];
    return to->address + to->guard_size + step->transfer.to_offset;
}

static bool store_status(Steps *steps, const Step *step, Command *command) {
    return CALL(command->cl_error, clGetEventInfo, steps->states[step->waits[0]].event,
                CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(cl_int), record_of(steps, step), NULL);
}

static bool set_callback(Steps *steps, const Step *step, Command *command) {
    StepState *own = &steps->states[step->waits[0]],
              *completed = step->wait_count > 1 ? &steps->states[step->waits[1]] : NULL;
    if (!callbacks_set(steps->callbacks, step, own->event, completed ? completed->event : NULL,
                       record_of(steps, step), command->cl_error))
        return false;
    own->is_given_up |= step->releases;
    if (completed)
        completed->is_open = false;
    return true;
}

static bool (*const begin_step[STEP_KIND_COUNT])(Steps *steps, const Step *step, Command *command) = {
    [STEP_LAUNCH] = launch,
    [STEP_TRANSFER] = transfer,
    [STEP_FILL] = fill,
    [STEP_MARKER] = marker_or_barrier,
    [STEP_BARRIER] = marker_or_barrier,
    [STEP_USER_EVENT] = create_user_event,
    [STEP_SIGNAL] = signal_user_event,
    [STEP_WAIT] = wait_for_events,
    [STEP_STATUS] = store_status,
    [STEP_CALLBACK] = set_callback,
};

static bool open_queue(Steps *steps, QueueKind kind, ClError *cl_error) {
    cl_int code = CL_SUCCESS;
    if (!steps->queues[kind])
        steps->queues[kind] = clCreateCommandQueue(
            steps->session->context, steps->session->handle,
            kind == QUEUE_OUT_OF_ORDER ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, &code);
    return cl_succeeded(cl_error, "clCreateCommandQueue", code);
}

static bool finish_queues(const Steps *steps, ClError *cl_error) {
    bool finished = true;
    for (QueueKind kind = 0; kind < QUEUE_KIND_COUNT; kind++)
        finished &= !steps->queues[kind] || CALL(cl_error, clFinish, steps->queues[kind]);
    return finished;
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

static bool await(Steps *steps, cl_event event, int64_t start_ns, StepTime *time, ClError *cl_error) {
    bool finished = finish_queues(steps, cl_error);
    *time = (StepTime){.host_ns = clock_monotonic_ns() - start_ns, .device_ns = UNMEASURED};
    callbacks_await(steps->callbacks);
    if (!event)
        return finished;
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    time->device_ns = device_time(event, time->host_ns);
    return finished && cl_succeeded(cl_error, "clFinish", MIN(status, CL_SUCCESS));
}

bool steps_run_next(Steps *steps, StepTime *time, ClError *cl_error) {
    size_t number = steps->next++;
    const Step *step = steps->test->steps[number];
    if (!open_queue(steps, step->queue, cl_error) ||
        (step->kind == STEP_LAUNCH && !prepare_launch(steps, step, cl_error)))
        return false;
    cl_event waits[MAX_WAITS];
    for (size_t i = 0; i < step->wait_count; i++)
        waits[i] = steps->states[step->waits[i]].event;
    Command command = {steps->queues[step->queue], (cl_uint)step->wait_count, step->wait_count ? waits : NULL,
                       NULL, cl_error};
    if (step->idle_ns)
        nanosleep(&(struct timespec){.tv_nsec = step->idle_ns}, NULL);
    callbacks_note_step(steps->callbacks, number);
    int64_t start = clock_monotonic_ns();
    if (!begin_step[step->kind](steps, step, &command))
        return false;
    /* A command that another queue or a callback waits for must have been flushed. */
    bool done = (!steps->keeps_events || CALL(cl_error, clFlush, command.queue)) &&
                (step->unawaited || await(steps, command.event, start, time, cl_error));
    if (steps->keeps_events)
        steps->states[number].event = command.event;
    else if (command.event)
        clReleaseEvent(command.event);
    return done;
}

void steps_close(Steps *steps) {
    /* After an error, commands may still wait for a user event, or use the host's memory. */
    for (size_t i = 0; i < steps->next; i++)
        if (steps->states[i].is_open)
            clSetUserEventStatus(steps->states[i].event, CL_COMPLETE);
    if (steps->keeps_events)
        finish_queues(steps, &(ClError){0});
    callbacks_close(steps->callbacks);
    for (size_t i = 0; i < steps->next; i++)
        if (steps->states[i].event && !steps->states[i].is_given_up)
            clReleaseEvent(steps->states[i].event);
    for (QueueKind kind = QUEUE_SECOND; kind < QUEUE_KIND_COUNT; kind++)
        if (steps->queues[kind])
            clReleaseCommandQueue(steps->queues[kind]);
    for (size_t i = 0; i < steps->sampler_count; i++)
        clReleaseSampler(steps->samplers[i]);
    free(steps->samplers);
    free(steps->states);
    free(steps);
}

/* Faults in events, wait lists and callbacks. */
#include "tests/layer/layer.h"

static bool is_user_event(cl_event event) {
    cl_command_type type = 0;
    driver->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type == CL_COMMAND_USER;
}

cl_uint event_faults_waits(cl_uint count, const cl_event *waits, bool *runs_at_once) {
    *runs_at_once = count > 1 && plan_fires("only_first_event_awaited", NULL);
    if (count && !is_user_event(waits[0]) && plan_fires("only_user_events_awaited", NULL))
        return 0;
    return *runs_at_once ? 1 : count;
}

static cl_int enqueue_barrier(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                              cl_event *event) {
    return plan_fires("barrier_is_marker", NULL)
               ? driver->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event)
               : driver->clEnqueueBarrierWithWaitList(queue, wait_count, waits, event);
}

static cl_int set_callback(cl_event event, cl_int status,
                           void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *data) {
    if (plan_fires("callback_at_once", NULL)) {
        callback(event, status, data);
        return CL_SUCCESS;
    }
    if (plan_fires("callback_twice", NULL))
        driver->clSetEventCallback(event, status, callback, data);
    return driver->clSetEventCallback(event, status, callback, data);
}

void event_faults_install(cl_icd_dispatch *calls) {
    calls->clEnqueueBarrierWithWaitList = enqueue_barrier;
    calls->clSetEventCallback = set_callback;
}

/* Changes how long launches take, by the device's timer and on the clock.
 *
 *     steady            a launch takes a nanosecond for each item and round, whatever the machine's load
 *     slow factor=1.5   it takes that many times as long, with or without `steady` */
#include <string.h>
#include <time.h>

#include "tests/layer/layer.h"

enum { NS_PER_SECOND = 1000000000, ROUNDS_ARGUMENT = 6 };
/* The one timed kernel whose work is not fixed by its range. */
#define KERNEL_WITH_ROUNDS "iterate_fma"

static cl_uint rounds;

/* The harness waits for each timed launch before the next. */
static struct {
    cl_event event;
    cl_ulong enqueued_ns;
    cl_ulong steady_ns; /* or 0 */
    double factor;
    bool awaited;
} last;

static cl_ulong now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * NS_PER_SECOND + (cl_ulong)now.tv_nsec;
}

void timing_note_argument(const char *kernel_name, cl_uint index, const void *value) {
    if (index == ROUNDS_ARGUMENT && strstr(kernel_name, KERNEL_WITH_ROUNDS))
        memcpy(&rounds, value, sizeof rounds);
}

void timing_note_launch(const char *kernel_name, const cl_event *event, size_t items) {
    last.enqueued_ns = now_ns();
    last.factor = plan_number("slow", kernel_name, "factor", 1);
    last.steady_ns =
        plan_fires("steady", kernel_name)
            ? (cl_ulong)((double)items * last.factor) * (strstr(kernel_name, KERNEL_WITH_ROUNDS) ? rounds : 1)
            : 0;
    last.event = event && (last.steady_ns || last.factor != 1) ? *event : NULL;
    last.awaited = false;
}

/* Of the last launch; the start is the driver's own. */
static cl_ulong planned_ns(cl_ulong *start) {
    cl_ulong end = 0;
    driver->clGetEventProfilingInfo(last.event, CL_PROFILING_COMMAND_START, sizeof *start, start, NULL);
    driver->clGetEventProfilingInfo(last.event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    return last.steady_ns ? last.steady_ns : (cl_ulong)((double)(end - *start) * last.factor);
}

void timing_wait(void) {
    if (!last.event || last.awaited)
        return;
    last.awaited = true;
    cl_ulong start = 0, due = last.enqueued_ns + planned_ns(&start);
    struct timespec until = {(time_t)(due / NS_PER_SECOND), (long)(due % NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t room, void *out,
                                 size_t *size_out) {
    if (event != last.event || name != CL_PROFILING_COMMAND_END)
        return driver->clGetEventProfilingInfo(event, name, room, out, size_out);
    cl_ulong start = 0, length = planned_ns(&start);
    return give_info(&(cl_ulong){start + length}, sizeof(cl_ulong), room, out, size_out);
}

static cl_int release_event(cl_event event) {
    if (event == last.event)
        last.event = NULL;
    return driver->clReleaseEvent(event);
}

void timing_faults_install(cl_icd_dispatch *calls) {
    calls->clGetEventProfilingInfo = get_profiling_info;
    calls->clReleaseEvent = release_event;
}

/* Faults in launching kernels. A fault's `only` is matched against the kernel's name. */
#include <string.h>

#include "tests/layer/layer.h"

typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    size_t offset[3], global[3];
    size_t local[3]; /* zeros if the driver chooses */
    cl_uint wait_count;
    const cl_event *waits;
} LaunchCall;

/* Whether a launch has been enqueued since the host last waited for the queue. */
static bool launch_pending;

static cl_int enqueue(const LaunchCall *launch, cl_event *event) {
    return driver->clEnqueueNDRangeKernel(launch->queue, launch->kernel, launch->dimensions, launch->offset,
                                          launch->global, launch->local[0] ? launch->local : NULL,
                                          launch->wait_count, launch->wait_count ? launch->waits : NULL,
                                          event);
}

static size_t group_count(const LaunchCall *launch, size_t dimension) {
    return launch->local[dimension] ? launch->global[dimension] / launch->local[dimension] : 0;
}

static void swap_y_and_z(size_t values[3]) {
    size_t y = values[1];
    values[1] = values[2];
    values[2] = y;
}

static void distort_offset(LaunchCall *launch, const char *name) {
    size_t *offset = launch->offset;
    if ((offset[0] || offset[launch->dimensions - 1]) && plan_fires("dropped_offset", name))
        memset(offset, 0, sizeof launch->offset);
    if (!offset[0] && (offset[1] || offset[2]) && plan_fires("offset_needs_x", name))
        memset(offset, 0, sizeof launch->offset);
    if (offset[2] && plan_fires("dropped_z_offset", name))
        offset[2] = 0;
    if (offset[1] != offset[2] && launch->dimensions == 3 && plan_fires("swapped_offsets", name))
        swap_y_and_z(offset);
    if (offset[0] && launch->local[0] && plan_fires("offset_in_whole_groups", name))
        offset[0] -= offset[0] % launch->local[0];
    if (offset[0] && !launch->local[0] && plan_fires("offset_needs_local_size", name))
        offset[0] = 0;
    if (offset[1] > UINT16_MAX && plan_fires("y_offset_16_bits", name))
        offset[1] &= UINT16_MAX;
}

static void distort_global_size(LaunchCall *launch, const char *name) {
    size_t *global = launch->global, last = launch->dimensions - 1;
    size_t last_group = launch->local[last] ? launch->local[last] : 1;
    if (global[last] > last_group && plan_fires("lost_last_group", name))
        global[last] -= last_group;
    if (group_count(launch, 0) > UINT16_MAX && plan_fires("group_count_wraps", name))
        global[0] = ((group_count(launch, 0) - 1) % UINT16_MAX + 1) * launch->local[0];
    if (group_count(launch, 2) > UINT16_MAX && plan_fires("z_group_count_clamped", name))
        global[2] = UINT16_MAX * launch->local[2];
    if (!launch->local[0] && global[0] > 64 && global[0] % 64 && plan_fires("remainder_not_launched", name))
        global[0] -= global[0] % 64;
    if (launch->dimensions == 3 && global[2] == 1 && !launch->offset[2] &&
        plan_fires("flat_launch_loses_z", name))
        launch->dimensions = 2;
    if (launch->dimensions == 3 && plan_fires("swapped_dimensions", name)) {
        swap_y_and_z(global);
        swap_y_and_z(launch->local);
    }
}

static void distort_local_size(LaunchCall *launch, const char *name) {
    size_t *local = launch->local;
    if (local[0] > 256 && local[0] % 2 == 0 && plan_fires("large_group_halved", name))
        local[0] /= 2;
    if (local[1] > 64 && local[1] % 2 == 0 && plan_fires("tall_group_halved", name))
        local[1] /= 2;
    if (local[0] % 2 && local[0] > 1 && plan_fires("odd_group_broken_up", name))
        local[0] = 1;
}

/* Runs the first groups as a launch of their own, and leaves the rest, whose group ids then start again. */
static void split_off_head(LaunchCall *launch) {
    LaunchCall head = *launch;
    head.global[1] = UINT16_MAX * launch->local[1];
    enqueue(&head, NULL);
    launch->offset[1] += head.global[1];
    launch->global[1] -= head.global[1];
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *waits, cl_event *event) {
    KernelName kernel_name = name_of(kernel);
    const char *name = kernel_name.text;
    misbehave("", name);
    if (plan_fires("refused_launch", name))
        return CL_OUT_OF_RESOURCES;
    if (global[0] >> 31 && plan_fires("refused_large_launch", name))
        return CL_INVALID_GLOBAL_WORK_SIZE;
    if (plan_fires("skipped_launch", name) || (launch_pending && plan_fires("queued_launch_lost", name)))
        return driver->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
    launch_pending = true;

    LaunchCall launch = {.queue = queue, .kernel = kernel, .dimensions = dimensions, .waits = waits};
    bool runs_at_once;
    launch.wait_count = event_faults_waits(wait_count, waits, &runs_at_once);
    for (cl_uint d = 0; d < dimensions; d++) {
        launch.offset[d] = offset ? offset[d] : 0;
        launch.global[d] = global[d];
        launch.local[d] = local ? local[d] : 0;
    }
    distort_offset(&launch, name);
    distort_global_size(&launch, name);
    distort_local_size(&launch, name);
    if (group_count(&launch, 1) > UINT16_MAX && plan_fires("split_launch_shows", name))
        split_off_head(&launch);
    if (plan_fires("repeated_launch", name))
        enqueue(&launch, NULL);
    cl_int code = enqueue(&launch, event);
    if (runs_at_once)
        driver->clFinish(queue);
    svm_note_launch(queue, name);
    size_t items = 1;
    for (cl_uint d = 0; d < dimensions; d++)
        items *= global[d];
    if (code == CL_SUCCESS)
        timing_note_launch(name, event, items);
    memory_faults_strike(queue, argument_output(), kernel);
    return code;
}

static cl_int finish(cl_command_queue queue) {
    launch_pending = false;
    cl_int code = driver->clFinish(queue);
    svm_note_finish();
    timing_wait();
    return code;
}

void launch_faults_install(cl_icd_dispatch *calls) {
    calls->clEnqueueNDRangeKernel = enqueue_kernel;
    calls->clFinish = finish;
}

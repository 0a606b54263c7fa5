/* Faults in launching kernels. A fault's `only` is matched against the kernel's name. */
#include <string.h>

#include "tests/layer/layer.h"

typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    size_t offset[3], global[3];
    const size_t *local;
} Launch;

/* Every kernel's first argument is a buffer that it writes. */
static cl_mem output;

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (index == 0)
        output = *(const cl_mem *)value;
    return driver->clSetKernelArg(kernel, index, size, value);
}

static cl_int enqueue(const Launch *launch, cl_event *event) {
    return driver->clEnqueueNDRangeKernel(launch->queue, launch->kernel, launch->dimensions, launch->offset,
                                          launch->global, launch->local, 0, NULL, event);
}

/* `position` counts from the start of the output, and may lie in the guard zones around it. */
static void flip_bit(cl_command_queue queue, ptrdiff_t position) {
    cl_mem parent = NULL;
    size_t origin = 0;
    driver->clGetMemObjectInfo(output, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    driver->clGetMemObjectInfo(output, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
    cl_mem whole = parent ? parent : output;
    cl_uchar byte = 0;
    driver->clEnqueueReadBuffer(queue, whole, CL_TRUE, origin + (size_t)position, 1, &byte, 0, NULL, NULL);
    byte ^= 0x10;
    driver->clEnqueueWriteBuffer(queue, whole, CL_TRUE, origin + (size_t)position, 1, &byte, 0, NULL, NULL);
}

static void corrupt_output(cl_command_queue queue, const char *name) {
    size_t size = 0;
    driver->clGetMemObjectInfo(output, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (plan_fires("flipped_bit", name))
        flip_bit(queue, (ptrdiff_t)size / 2);
    if (plan_fires("store_past_end", name))
        flip_bit(queue, (ptrdiff_t)size + 2);
    if (plan_fires("store_before_start", name))
        flip_bit(queue, -1);
}

static void distort_range(Launch *launch, const char *name) {
    size_t last = launch->dimensions - 1, group = launch->local ? launch->local[last] : 1;
    if ((launch->offset[0] || launch->offset[last]) && plan_fires("dropped_offset", name))
        memset(launch->offset, 0, sizeof launch->offset);
    if (launch->offset[2] && plan_fires("dropped_z_offset", name))
        launch->offset[2] = 0;
    if (launch->global[last] > group && plan_fires("lost_last_group", name))
        launch->global[last] -= group;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *waits, cl_event *event) {
    char name[128] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    misbehave("", name);
    if (plan_fires("refused_launch", name))
        return CL_OUT_OF_RESOURCES;
    if (global[0] >> 31 && plan_fires("refused_large_launch", name))
        return CL_INVALID_GLOBAL_WORK_SIZE;
    if (plan_fires("skipped_launch", name))
        return driver->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);

    Launch launch = {.queue = queue, .kernel = kernel, .dimensions = dimensions, .local = local};
    for (cl_uint d = 0; d < dimensions; d++) {
        launch.offset[d] = offset ? offset[d] : 0;
        launch.global[d] = global[d];
    }
    distort_range(&launch, name);
    if (plan_fires("repeated_launch", name))
        enqueue(&launch, NULL);
    cl_int code = enqueue(&launch, event);
    corrupt_output(queue, name);
    return code;
}

void launch_faults_install(cl_icd_dispatch *calls) {
    calls->clSetKernelArg = set_argument;
    calls->clEnqueueNDRangeKernel = enqueue_kernel;
}

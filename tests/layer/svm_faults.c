/* Faults in shared virtual memory. */
#include <string.h>

#include "tests/layer/layer.h"

/* The start of a kernel's first argument, as a cache that is not coherent with the host would hold it. */
static struct {
    void *address;
    cl_uchar bytes[16];
    bool is_dirty;
} cache;

static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    if (index == 0) {
        argument_forget_output();
        cache.address = (void *)pointer;
    }
    return driver->clSetKernelArgSVMPointer(kernel, index, pointer);
}

void svm_note_launch(cl_command_queue queue, const char *kernel_name) {
    if (!cache.address || !plan_fires("svm_cache_overwrites_host", kernel_name))
        return;
    driver->clFinish(queue);
    memcpy(cache.bytes, cache.address, sizeof cache.bytes);
    cache.is_dirty = true;
}

void svm_note_finish(void) {
    if (cache.is_dirty)
        memcpy(cache.address, cache.bytes, sizeof cache.bytes);
    cache.is_dirty = false;
}

static cl_int copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                   cl_uint wait_count, const cl_event *waits, cl_event *event) {
    if (size > 1 && size % 2 && plan_fires("svm_copy_loses_odd_byte", NULL))
        size--;
    return driver->clEnqueueSVMMemcpy(queue, blocking, to, from, size, wait_count, waits, event);
}

static cl_int fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size, size_t size,
                   cl_uint wait_count, const cl_event *waits, cl_event *event) {
    if (pattern_size > 16 && plan_fires("svm_fill_pattern_16_bytes", NULL))
        pattern_size = 16;
    return driver->clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, wait_count, waits, event);
}

void svm_faults_install(cl_icd_dispatch *calls) {
    calls->clSetKernelArgSVMPointer = set_pointer;
    calls->clEnqueueSVMMemcpy = copy;
    calls->clEnqueueSVMMemFill = fill;
}

/* Faults in passing arguments. A fault's `only` is matched against the kernel's name. */
#include <string.h>

#include "tests/layer/layer.h"

enum { LARGEST_VALUE = 256, MOST_ARGUMENTS = 32, BUFFERS_KEPT = 256 };

static cl_mem output;

cl_mem argument_output(void) {
    return output;
}

void argument_forget_output(void) {
    output = NULL;
}

/* The latest buffers, since nothing else tells a handle from an 8-byte value. */
static cl_mem buffers[BUFFERS_KEPT];

cl_mem argument_note_buffer(cl_mem buffer) {
    static size_t count;
    return buffers[count++ % BUFFERS_KEPT] = buffer;
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *code) {
    cl_buffer_region own = *(const cl_buffer_region *)region;
    if (own.origin % 4096 && plan_fires("sub_buffer_starts_at_page", NULL))
        own.origin -= own.origin % 4096;
    return argument_note_buffer(driver->clCreateSubBuffer(parent, flags, type, &own, code));
}

static bool is_buffer(const void *value, size_t size) {
    for (size_t i = 0; size == sizeof(cl_mem) && i < BUFFERS_KEPT; i++)
        if (buffers[i] && memcmp(value, &buffers[i], size) == 0)
            return true;
    return false;
}

/* Whether the argument was also set for the launch before this one. */
static bool is_set_again(cl_kernel kernel, cl_uint index) {
    static cl_kernel last_kernel[MOST_ARGUMENTS];
    if (index >= MOST_ARGUMENTS)
        return false;
    bool again = last_kernel[index] == kernel;
    last_kernel[index] = kernel;
    return again;
}

static void distort_value(cl_uchar *bytes, size_t size, cl_uint index, const char *name) {
    if (size == 8 && plan_fires("argument_32_bits", name))
        memset(bytes + 4, 0, 4);
    if (size == 2 && plan_fires("short_argument_swapped", name))
        memcpy(bytes, (cl_uchar[]){bytes[1], bytes[0]}, 2);
    if (size > 32 && plan_fires("argument_32_bytes", name))
        memset(bytes + 32, 0, size - 32);
    if (size > 16 && plan_fires("struct_argument_loses_tail", name))
        memset(bytes + size - 4, 0, 4);
    if (index >= 16 && plan_fires("late_argument_lost", name))
        memset(bytes, 0, size);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    KernelName name = name_of(kernel);
    bool again = is_set_again(kernel, index);
    if (index == 0)
        output = *(const cl_mem *)value;
    if (!value && size > 256 && plan_fires("local_argument_too_small", name.text))
        size /= 2;
    if (!value || size > LARGEST_VALUE || is_buffer(value, size))
        return driver->clSetKernelArg(kernel, index, size, value);

    timing_note_argument(name.text, index, value);
    if (again && size == 8 && plan_fires("stale_argument", name.text))
        return CL_SUCCESS;
    cl_uchar bytes[LARGEST_VALUE];
    memcpy(bytes, value, size);
    distort_value(bytes, size, index, name.text);
    return driver->clSetKernelArg(kernel, index, size, bytes);
}

void argument_faults_install(cl_icd_dispatch *calls) {
    calls->clSetKernelArg = set_argument;
    calls->clCreateSubBuffer = create_sub_buffer;
}

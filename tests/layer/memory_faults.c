/* Faults of the device's memory, planted in a kernel's output after its launch. */
#include <string.h>

#include "tests/layer/layer.h"

typedef struct {
    cl_command_queue queue;
    cl_mem whole;
    size_t origin;
} Memory;

static bool has_released_memory;

/* `position` counts from the start of the output, and may lie in the guard zones around it. */
static cl_uchar load(const Memory *memory, ptrdiff_t position) {
    cl_uchar byte = 0;
    driver->clEnqueueReadBuffer(memory->queue, memory->whole, CL_TRUE, memory->origin + (size_t)position, 1,
                                &byte, 0, NULL, NULL);
    return byte;
}

static void store(const Memory *memory, ptrdiff_t position, cl_uchar byte) {
    driver->clEnqueueWriteBuffer(memory->queue, memory->whole, CL_TRUE, memory->origin + (size_t)position, 1,
                                 &byte, 0, NULL, NULL);
}

static void flip_bit(const Memory *memory, ptrdiff_t position) {
    store(memory, position, load(memory, position) ^ 0x10);
}

static void strike_large_buffer(const Memory *memory, ptrdiff_t size, const char *name) {
    enum { CELL = 3 * MIB + 12345, FAR_CELL = 200 * MIB + 12345, ADDRESS_LINE = 2 * MIB };
    static unsigned launches;
    if (size <= CELL)
        return;
    if (plan_fires("bit_stuck_at_1", name))
        store(memory, CELL, load(memory, CELL) | 0x04);
    if (plan_fires("last_bit_stuck_at_0", name))
        store(memory, size - 1, load(memory, size - 1) & 0x7f);
    if (size > FAR_CELL && plan_fires("far_bit_stuck_at_1", name))
        store(memory, FAR_CELL, load(memory, FAR_CELL) | 0x04);
    if (plan_fires("bridged_bits", name)) {
        cl_uchar byte = load(memory, CELL);
        store(memory, CELL, byte & 3 ? byte | 3 : byte);
    }
    if (plan_fires("aliased_addresses", name))
        for (ptrdiff_t at = CELL; at < CELL + 8; at++)
            store(memory, at - ADDRESS_LINE, load(memory, at));
    if (++launches == 2 && plan_fires("one_flip", name))
        flip_bit(memory, size / 7 * 5);
}

static bool is_optimised(cl_kernel kernel) {
    cl_program program = NULL;
    cl_device_id device = NULL;
    char options[1024] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, NULL);
    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
    return !strstr(options, "-cl-opt-disable");
}

void memory_faults_strike(cl_command_queue queue, cl_mem output, cl_kernel kernel) {
    KernelName name = name_of(kernel);
    const char *kernel_name = name.text;
    cl_mem_object_type type = 0;
    if (output)
        driver->clGetMemObjectInfo(output, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type != CL_MEM_OBJECT_BUFFER)
        return;
    Memory memory = {.queue = queue};
    size_t size = 0;
    driver->clGetMemObjectInfo(output, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &memory.whole, NULL);
    driver->clGetMemObjectInfo(output, CL_MEM_OFFSET, sizeof memory.origin, &memory.origin, NULL);
    driver->clGetMemObjectInfo(output, CL_MEM_SIZE, sizeof size, &size, NULL);
    memory.whole = memory.whole ? memory.whole : output;
    if (plan_fires("flipped_bit", kernel_name))
        flip_bit(&memory, (ptrdiff_t)size / 2);
    if (is_optimised(kernel) && plan_fires("optimiser_bug", kernel_name))
        flip_bit(&memory, (ptrdiff_t)size / 2);
    if (plan_fires("store_past_end", kernel_name))
        flip_bit(&memory, (ptrdiff_t)size + 2);
    if (plan_fires("store_before_start", kernel_name))
        flip_bit(&memory, -1);
    if (has_released_memory && plan_fires("reused_memory_dirty", kernel_name))
        flip_bit(&memory, -1);
    strike_large_buffer(&memory, (ptrdiff_t)size, kernel_name);
}

static cl_int release_memory(cl_mem memory) {
    has_released_memory = true;
    return driver->clReleaseMemObject(memory);
}

void memory_faults_install(cl_icd_dispatch *calls) {
    calls->clReleaseMemObject = release_memory;
}

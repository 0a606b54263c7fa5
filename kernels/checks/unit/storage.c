/* The checks that stream data through what each compute unit stores: registers, local memory and caches. */
#include "kernels/checks/support/streams.h"

/* Two groups of 256 items with 96 words each fill three quarters of a register file of 256 KiB, and the
 * kernel's other values take most of the rest. */
enum { REGISTERS_HELD = 96, REGISTERS_HELD_ON_CPU = 8 };
/* A unit holds several groups' local memory at once. A driver may keep a little of it for itself. */
enum { LOCAL_MEMORY_STREAMS = 4, LOCAL_MEMORY_SPARED = 1024, MOST_LOCAL_WORDS = 64 };
enum { TABLE_WORDS = 32768, CONSTANT_WORDS = 256 };

static void define_held(Plan *plan, unsigned words) {
    Variant *variant = plan_variant(plan, "%s", "");
    streams_define(variant, plan, TYPE_UINT, 1);
    variant_define(variant, "HELD %u", words);
    variant->number = words;
}

static void plan_registers(Plan *plan) {
    define_held(plan, plan->device->type == DEVICE_CPU ? REGISTERS_HELD_ON_CPU : REGISTERS_HELD);
}

static void plan_local_memory(Plan *plan) {
    uint64_t bytes = plan->device->limits.local_memory, row = 256 * sizeof(uint32_t);
    uint64_t words = bytes > LOCAL_MEMORY_SPARED ? (bytes - LOCAL_MEMORY_SPARED) / row : 0;
    define_held(plan, (unsigned)MAX(1, MIN(words, MOST_LOCAL_WORDS)));
}

static void plan_caches(Plan *plan) {
    streams_define(plan_variant(plan, "%s", ""), plan, TYPE_UINT, 2);
}

static StreamKernel kernel_of(const CaseContext *context, const char *name, const char *const *fields,
                              size_t field_count, unsigned streams) {
    uint64_t results = MAX(1, context->variant->number);
    return (StreamKernel){.kernel = name,
                          .word = TYPE_UINT,
                          .shape = {.fields = fields,
                                    .field_count = field_count,
                                    .items = streams_group_size(context),
                                    .results_per_step = results,
                                    .operations_per_step = field_count * results},
                          .streams_per_launch = streams};
}

static StreamKernel registers_kernel(const CaseContext *context) {
    static const char *const fields[] = {"reading a register"};
    return kernel_of(context, "stream_registers", fields, COUNT_OF(fields), 2);
}

static StreamKernel local_memory_kernel(const CaseContext *context) {
    static const char *const fields[] = {"reading local memory"};
    return kernel_of(context, "stream_local_memory", fields, COUNT_OF(fields), LOCAL_MEMORY_STREAMS);
}

static StreamKernel caches_kernel(const CaseContext *context) {
    static const char *const fields[] = {"reading cached global memory", "reading constant memory"};
    return kernel_of(context, "stream_caches", fields, COUNT_OF(fields), 2);
}

static void launch_registers(Case *test, CaseContext *context, uint32_t steps) {
    StreamKernel kernel = registers_kernel(context);
    StreamLaunches launches = streams_open(test, context, &kernel, steps, 1);
    streams_launch(&launches, NULL, 0);
}

static void launch_local_memory(Case *test, CaseContext *context, uint32_t steps) {
    StreamKernel kernel = local_memory_kernel(context);
    StreamLaunches launches = streams_open(test, context, &kernel, steps, 1);
    streams_launch(&launches, &ARG_LOCAL(context->variant->number * kernel.shape.items * sizeof(uint32_t)),
                   1);
}

static void launch_caches(Case *test, CaseContext *context, uint32_t steps) {
    StreamKernel kernel = caches_kernel(context);
    StreamLaunches launches = streams_open(test, context, &kernel, steps, 1);
    Buffer *table = context_random_input(context, test, "table", TYPE_UINT, TABLE_WORDS);
    Buffer *constants = context_random_input(context, test, "constants", TYPE_UINT, CONSTANT_WORDS);
    const Argument more[] = {ARG_BUFFER(table), ARG_UINT(TABLE_WORDS), ARG_BUFFER(constants),
                             ARG_UINT(CONSTANT_WORDS)};
    streams_launch(&launches, more, COUNT_OF(more));
}

static void make_registers(Case *test, CaseContext *context) {
    StreamKernel kernel = registers_kernel(context);
    streams_search(test, context, &kernel, launch_registers);
}

static void make_local_memory(Case *test, CaseContext *context) {
    StreamKernel kernel = local_memory_kernel(context);
    streams_search(test, context, &kernel, launch_local_memory);
}

static void make_caches(Case *test, CaseContext *context) {
    StreamKernel kernel = caches_kernel(context);
    streams_search(test, context, &kernel, launch_caches);
}

const Check unit_registers = {
    .name = "unit.registers",
    .description =
        "Changing words that fill most of the register file read back the same on every compute unit.",
    .source = "unit/registers.cl",
    .calibrates = true,
    .hunts = true,
    .plan = plan_registers,
    .make = make_registers,
};

const Check unit_local_memory = {
    .name = "unit.local_memory",
    .description = "Changing words that fill local memory reach other items the same on every compute unit.",
    .source = "unit/local_memory.cl",
    .calibrates = true,
    .hunts = true,
    .plan = plan_local_memory,
    .make = make_local_memory,
};

const Check unit_caches = {
    .name = "unit.caches",
    .description =
        "Tables in global and in constant memory read the same through every compute unit's caches.",
    .source = "unit/caches.cl",
    .calibrates = true,
    .hunts = true,
    .plan = plan_caches,
    .make = make_caches,
};

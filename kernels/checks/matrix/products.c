/* The checks of the matrix units: one for each number format, with a variant for each instruction. */
#include "kernels/checks/matrix/reference.h"
#include "kernels/checks/support/streams.h"

/* Every vendor's warps, waves and sub-groups divide it, and it fills the tile of wgmma.cl. */
enum { GROUP_SIZE = 256, EXACT_STEPS = 2 };

static void plan_instruction(Plan *plan, const MatrixInstruction *instruction) {
    Variant *variant = plan_variant(plan, "%s", instruction->name);
    if (instruction->targets)
        text_printf(&variant->preamble, "#if !(%s)\n#error this GPU lacks the instruction\n#endif\n",
                    instruction->targets);
    streams_define(variant, plan, format_word(instruction->format), 1);
    variant_define(variant, "A_WORDS %u", instruction->a_words);
    variant_define(variant, "B_WORDS %u", instruction->b_words);
    variant_define(variant, "D_WORDS %u", instruction->d_words);
    variant_define(variant, "TWIN_LANE %d", instruction->family == AMD_WMMA ? 16 : 0);
    variant_define(variant, "MULTIPLY %s", instruction->code);
    if (instruction->family == INTEL_OF_8 || instruction->family == INTEL_OF_16)
        variant_define(variant, "KERNEL_ATTRIBUTES __attribute__((intel_reqd_sub_group_size(%" PRIu64 ")))",
                       plan->device->limits.matrix_sub_group);
    if (instruction->family == NVIDIA_WGMMA)
        text_add(&variant->preamble, "#include \"matrix/hopper.cl\"\n#include \"matrix/wgmma.cl\"\n");
    variant->data = instruction;
}

static void plan_format(Plan *plan, const MatrixFormat *format) {
    for (const MatrixInstruction *each = matrix_instructions; each->format; each++)
        if (each->format == format && instruction_suits(each, plan->device))
            plan_instruction(plan, each);
}

static const char *unless_any_suits(const Device *device, const MatrixFormat *format) {
    for (const MatrixInstruction *each = matrix_instructions; each->format; each++)
        if (each->format == format && instruction_suits(each, device))
            return NULL;
    return "gpuvet knows no matrix instruction for this format on this device";
}

static StreamKernel describe_kernel(Case *test, const MatrixInstruction *instruction, bool is_exact) {
    const char *field =
        case_text(test, "%s on %s operands", instruction->name, is_exact ? "exact" : "random");
    return (StreamKernel){
        .kernel = "stream_products",
        .word = format_word(instruction->format),
        .shape = {.fields = case_copy(test, &field, sizeof field),
                  .field_count = 1,
                  .items = GROUP_SIZE,
                  .results_per_step = instruction->d_words,
                  .operations_per_step = (uint64_t)instruction->d_words * instruction->depth},
        .streams_per_launch = is_exact ? 1 : 2};
}

static StreamLaunches add_launch(Case *test, CaseContext *context, uint32_t steps, bool is_exact) {
    const MatrixInstruction *instruction = context->variant->data;
    StreamKernel kernel = describe_kernel(test, instruction, is_exact);
    OperandBits bits = is_exact ? reference_operands(instruction) : instruction->format->random;
    const uint64_t values[] = {bits.varied, bits.fixed, bits.shared, bits.addend_varied, bits.addend_fixed};
    Argument more[COUNT_OF(values)];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        void *word = case_alloc(test, 1, sizeof(uint64_t));
        type_store(kernel.word, word, 0, values[i]);
        more[i] = ARG_BYTES(word, type_size(kernel.word));
    }
    StreamLaunches launches = streams_open(test, context, &kernel, steps, 1);
    streams_launch(&launches, more, COUNT_OF(more));
    return launches;
}

static void add_random_launch(Case *test, CaseContext *context, uint32_t steps) {
    add_launch(test, context, steps, false);
}

static void make(Case *test, CaseContext *context) {
    const MatrixInstruction *instruction = context->variant->data;
    if (context_group_size(context, GROUP_SIZE) < GROUP_SIZE) {
        case_skip(test, "the kernel needs groups of %d items", GROUP_SIZE);
        return;
    }
    StreamKernel kernel = describe_kernel(test, instruction, false);
    streams_search(test, context, &kernel, add_random_launch);
    StreamLaunches exact = add_launch(test, context, EXACT_STEPS, true);
    if (!instruction_sums_exactly(instruction))
        return;
    void *record = case_alloc(test, streams_record_words(exact.streams), type_size(kernel.word));
    reference_record(instruction, exact.streams, record);
    exact.comparison->expected = (Data){.kind = DATA_BYTES, .bytes = record};
}

#define MATRIX_CHECK(format, title)                                                                          \
    static void plan_##format(Plan *plan) {                                                                  \
        plan_format(plan, &format_##format);                                                                 \
    }                                                                                                        \
    static const char *unless_##format(const Device *device) {                                               \
        return unless_any_suits(device, &format_##format);                                                   \
    }                                                                                                        \
    const Check matrix_##format = {                                                                          \
        .name = "matrix." #format,                                                                           \
        .description = "The matrix units' products of " title " equal the host's where the sums are exact, " \
                       "and are the same on every compute unit for long streams of random operands.",        \
        .source = "matrix/multiply.cl",                                                                      \
        .build_may_fail = true,                                                                              \
        .calibrates = true,                                                                                  \
        .hunts = true,                                                                                       \
        .unsupported = unless_##format,                                                                      \
        .plan = plan_##format,                                                                               \
        .make = make,                                                                                        \
    }

MATRIX_CHECK(fp16, "FP16");
MATRIX_CHECK(bf16, "BF16");
MATRIX_CHECK(tf32, "TF32");
MATRIX_CHECK(fp64, "FP64");
MATRIX_CHECK(int8, "INT8");
MATRIX_CHECK(fp8, "FP8");

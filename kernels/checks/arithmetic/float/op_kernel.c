#include "kernels/checks/arithmetic/float/op_kernel.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *width_suffix(unsigned width) {
    static const char *const suffixes[] = {[1] = "", [2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"};
    return suffixes[width];
}

static size_t op_batch_size(size_t count) {
    return sizeof(OpBatch) + count * sizeof(FloatOp);
}

void op_kernel_begin_batch(OpKernel *kernel, const char *name) {
    OpBatch *batch = *APPEND(kernel->batches, kernel->batch_count) = xcalloc(1, sizeof(OpBatch));
    batch->name = name;
    batch->first = kernel->operation_count;
}

void op_kernel_add(OpKernel *kernel, const FloatOp *operation, const char *statement_format, ...) {
    OpBatch **batch = &kernel->batches[kernel->batch_count - 1];
    *batch = xreallocarray(*batch, 1, op_batch_size((*batch)->count + 1));
    (*batch)->operations[(*batch)->count++] = *operation;
    kernel->needs |= float_op_needs(operation);

    va_list arguments;
    va_start(arguments, statement_format);
    char *statement = xvasprintf(statement_format, arguments);
    va_end(arguments);
    text_printf(&kernel->statements, " \\\n    OPERATION(%u, %s)", kernel->operation_count++, statement);
    free(statement);
}

static void add_operand(Text *code, const FloatOp *operation, int index) {
    Type type = operation->operands[index];
    if (!operation->is_literal[index]) {
        text_printf(code, "%c%s", 'A' + index, type_is_float(type) ? "" : "_INT");
        return;
    }
    double value = type_to_double(type, operation->literals[index]);
    if (isfinite(value))
        text_printf(code, "(T)%a%s", value, type == TYPE_DOUBLE ? "" : "f");
    else
        text_printf(code, "(T)%s", isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY");
}

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

void op_kernel_add_function(OpKernel *kernel, const FloatOp *operation) {
    Type type = operation->operands[0];
    if (!kernel->definitions.length)
        text_printf(&kernel->definitions, "#define T %s\n#define MASK %s\n", type_name(type),
                    type_name(type_integer(type_size(type), true)));
    char *pattern = function_code(operation->function);
    Text code = {0};
    for (const char *at = pattern; *at; at++)
        if (strchr("ABC", *at) && !is_in_word(at[1]) && (at == pattern || !is_in_word(at[-1])))
            add_operand(&code, operation, *at - 'A');
        else
            text_append(&code, at, 1);
    op_kernel_add(kernel, operation, "STORE(%s, %s)", type_name(operation->result), code.bytes);
    free(code.bytes);
    free(pattern);
}

static void plan_batch(const OpKernel *kernel, Plan *plan, const OpBatch *batch, Inputs inputs) {
    Variant *variant = plan_variant(plan, "%s-%s%s%s", batch->name, type_name(batch->operations->operands[0]),
                                    width_suffix(kernel->width), inputs == INPUTS_EDGES ? "-edges" : "");
    if (kernel->definitions.length)
        text_add(&variant->preamble, kernel->definitions.bytes);
    variant_define(variant, "WIDTH %u", kernel->width);
    variant_define(variant, "OPERATIONS%s", kernel->statements.bytes);
    variant->needs = kernel->needs;
    variant->options = kernel->options;
    variant->in_shard = kernel->in_shard;
    variant->number = inputs;
    variant->data = variant->owned =
        memcpy(xmalloc(op_batch_size(batch->count)), batch, op_batch_size(batch->count));
}

void op_kernel_plan(OpKernel *kernel, Plan *plan) {
    unsigned wanted = kernel->inputs ? kernel->inputs : INPUTS_EDGES | INPUTS_RANDOM;
    for (size_t i = 0; i < kernel->batch_count; i++) {
        for (unsigned inputs = 1; kernel->batches[i]->count && inputs <= wanted; inputs *= 2)
            if (wanted & inputs)
                plan_batch(kernel, plan, kernel->batches[i], inputs);
        free(kernel->batches[i]);
    }
    free(kernel->batches);
    free(kernel->definitions.bytes);
    free(kernel->statements.bytes);
    *kernel = (OpKernel){.width = kernel->width,
                         .in_shard = kernel->in_shard,
                         .options = kernel->options,
                         .inputs = kernel->inputs};
}

void op_kernel_plan_widths(Plan *plan, void (*plan_at)(Plan *plan, unsigned width)) {
    plan_at(plan, 1);
    for (size_t i = 0; i < VECTOR_WIDTH_COUNT; i++)
        if (plan->profile != PROFILE_QUICK || vector_widths[i] == plan_width(plan))
            plan_at(plan, vector_widths[i]);
}

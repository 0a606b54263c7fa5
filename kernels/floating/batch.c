#include "kernels/floating/batch.h"

#include <stdlib.h>

#include "kernels/floating/models.h"

/* Every vector width divides WHOLE_VECTORS. */
enum { GROUP_SIZE = 32, WHOLE_VECTORS = 48, QUICK_SAMPLES = 192, DEEP_SAMPLES = 1536 };

/* How many operands must be loaded. Kernels are given at least one. */
static unsigned batch_arity(const Batch *batch) {
    unsigned arity = 1;
    for (const Operation *operation = batch->operations; operation < batch->operations + batch->count;
         operation++)
        for (unsigned i = arity; i < operation->function->arity; i++)
            arity = operation->is_literal[i] ? arity : i + 1;
    return arity;
}

static void add_inputs(Case *test, const Batch *batch, Comparison *expected, const OperandList *operands) {
    static const char *const names[MAX_OPERANDS] = {"a", "b", "c"};
    size_t elements = expected->buffer->count / batch->count;
    for (unsigned i = 0; i < MAX_OPERANDS && i < batch_arity(batch); i++) {
        Buffer *input = case_input(test, names[i], batch->operations->operands[i], elements);
        for (size_t at = 0; at < operands->count; at++)
            buffer_set(input, at, operands->items[at].bits[i]);
        data_repeat(&input->initial, input->type, 0, operands->count, elements);
        expected->operands[i] = input;
    }
}

Comparison *batch_expect(Case *test, const Maker *maker, const Buffer *results, const OperandList *operands) {
    const Batch *batch = maker->variant->data;
    size_t elements = results->count / batch->count;
    Comparison *expected = case_expect(test, results);
    const char **fields = case_alloc(test, batch->count, sizeof(const char *));
    expect_fields(expected, fields, batch->count);
    expected->block = batch->operations->width;
    expected->list_macro = "OPERATIONS";
    expected->first_entry = batch->first;
    add_inputs(test, batch, expected, operands);
    for (size_t field = 0; field < batch->count; field++) {
        const Operation *operation = &batch->operations[field];
        fields[field] = operation->name;
        for (size_t at = 0; at < operands->count; at++) {
            Allowed allowed =
                operation_allowed(operation, operands->items[at].bits, maker->device->limits.features);
            expect_allowed(test, expected, field * elements + at, &allowed);
        }
        const Data *bounds[] = {&expected->expected, &expected->upper, &expected->other_lower,
                                &expected->other_upper};
        for (size_t i = 0; i < COUNT_OF(bounds); i++)
            if (bounds[i]->kind == DATA_BYTES)
                data_repeat(bounds[i], results->type, field * elements, operands->count, elements);
    }
    return expected;
}

void batch_launch(Case *test, const Maker *maker, const OperandList *operands, size_t elements) {
    const Batch *batch = maker->variant->data;
    Buffer *results = case_output(test, "results", batch->operations->result, batch->count * elements);
    const Buffer *const *inputs = batch_expect(test, maker, results, operands)->operands;
    uint64_t local = maker_idle_group_size(maker, GROUP_SIZE), items = elements / batch->operations->width;
    Range range = {
        .dimensions = 2, .global = {round_up(items, local), batch->count, 1}, .local = {local, 1, 1}};
    case_launch(test, "apply", range, ARG_BUFFER(results), ARG_BUFFER(inputs[0]),
                ARG_BUFFER(inputs[inputs[1] ? 1 : 0]), ARG_BUFFER(inputs[inputs[2] ? 2 : 0]), ARG_UINT(items),
                ARG_UINT(batch->first));
    models_add(test, batch, maker->device->limits.features);
}

void batch_make(Case *test, Maker *maker) {
    const Batch *batch = maker->variant->data;
    const Type *types = batch->operations->operands;
    OperandList operands = {0};
    size_t spread = 0;
    if (maker->variant->number == INPUTS_EDGES) {
        operands_add_edges(&operands, types, batch_arity(batch));
    } else if (maker->variant->number == INPUTS_NANS) {
        operands_add_nans(&operands, types[0]);
    } else {
        size_t count = maker->profile == PROFILE_QUICK ? QUICK_SAMPLES : DEEP_SAMPLES;
        operands_add_random(&operands, types, batch_arity(batch), count, &maker->random);
        size_t groups = (maker_group_count(maker) + batch->count - 1) / batch->count;
        spread = groups * maker_group_size(maker, GROUP_SIZE) * batch->operations->width;
    }
    batch_launch(test, maker, &operands, round_up(MAX(operands.count, spread), WHOLE_VECTORS));
    free(operands.items);
}

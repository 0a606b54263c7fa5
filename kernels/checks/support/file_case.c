#include "kernels/checks/support/file_case.h"

#include <math.h>
#include <string.h>

/* Where the numbered one of the listed values goes. */
static size_t place_of(const FileArgument *argument, size_t number) {
    return number / argument->width * file_argument_stride(argument) + number % argument->width;
}

static void *make_bytes(Case *test, CaseContext *context, const FileArgument *in) {
    void *bytes = case_alloc(test, file_argument_size(in), 1);
    for (size_t i = 0; i < in->length * in->width; i++)
        type_store(in->type, bytes, place_of(in, i),
                   in->contents == CONTENTS_RANDOM ? context_random(context)
                                                   : in->values[i % in->value_count].low);
    return bytes;
}

/* The float next to `bits`, in the direction of the sign of `direction`. Both zeros count as one value. */
static uint64_t next_float(Type type, uint64_t bits, double direction) {
    double value = type_to_double(type, bits);
    uint64_t from = value == 0 ? type_from_double(type, copysign(0, direction)) : bits;
    return value == 0 || (value > 0) == (direction > 0) ? from + 1 : from - 1;
}

/* The last float that is within the tolerance, in the direction of the sign of `direction`. */
static uint64_t widen_float(const FileArgument *out, uint64_t bits, double direction) {
    Type type = out->type;
    double value = type_to_double(type, bits);
    if (!isfinite(value))
        return bits;
    /* A ULP is the step away from zero, but at the largest float the step towards it. */
    double ulp = fabs(type_to_double(type, bits + 1) - value);
    ulp = isinf(ulp) ? fabs(value - type_to_double(type, bits - 1)) : ulp;
    double tolerance = out->tolerance + (double)out->steps * ulp;
    uint64_t end = type_from_double(type, value + direction * tolerance);
    if (fabs(type_to_double(type, end) - value) > tolerance)
        end = next_float(type, end, -direction);
    return type_to_double(type, end) == 0 ? type_from_double(type, copysign(0, direction)) : end;
}

static FileValue widen(const FileArgument *out, FileValue value) {
    Type type = out->type;
    if (type_is_float(type))
        return (FileValue){widen_float(out, value.low, -1), widen_float(out, value.high, 1)};
    return (FileValue){value.low - MIN(out->steps, type_rank(type, value.low)),
                       value.high + MIN(out->steps, type_mask(type) - type_rank(type, value.high))};
}

/* The format's way to say that a result is undefined: as many ULPs as the type has values between two powers
 * of two, and as many again. */
static bool allows_anything(const FileArgument *out) {
    unsigned digits = out->type == TYPE_HALF ? 11 : out->type == TYPE_FLOAT ? 24 : 53;
    return type_is_float(out->type) && out->steps >> digits;
}

/* A range must not hold the output before the kernel runs, as one around 0 holds the float 0xa5a5a5a5. An
 * exact 0xa5 may mean that the kernel must not write there. */
static void start_outside(Case *test, Buffer *buffer, size_t index, FileValue value, void **start) {
    Type type = buffer->type;
    uint64_t poison = type_rank(type, POISON & type_mask(type));
    if (poison < type_rank(type, value.low & type_mask(type)) ||
        poison > type_rank(type, value.high & type_mask(type)))
        return;
    if (!*start)
        *start = memset(case_alloc(test, buffer_size(buffer), 1), (uint8_t)POISON, buffer_size(buffer));
    type_store(type, *start, index, ~POISON);
}

static void expect_contents(Case *test, Buffer *buffer, const FileArgument *out, bool has_input) {
    Comparison *expected = case_expect(test, buffer);
    bool must_be_written = !has_input && !out->may_be_unwritten && !allows_anything(out);
    void *start = NULL;
    expected->partial = out->may_be_unwritten;
    if (out->contents == CONTENTS_PART) {
        expected->first = out->first;
        expected->count = out->value_count;
    }
    size_t count = out->contents == CONTENTS_PART ? out->value_count : out->length * out->width;
    for (size_t i = 0; i < count; i++) {
        size_t index = out->first + place_of(out, i);
        FileValue value = widen(out, out->values[i % out->value_count]);
        if (must_be_written && value.low != value.high)
            start_outside(test, buffer, index, value, &start);
        if (allows_anything(out))
            expect_anything(test, expected, index);
        else if (value.low == value.high && !type_is_nan(out->type, value.low))
            expect_value(expected, index, value.low);
        else
            expect_between(test, expected, index, value.low, value.high);
    }
    for (size_t i = 0; out->width == 3 && i < out->length; i++)
        expect_anything(test, expected, 4 * i + 3);
    if (start)
        buffer->initial = (Data){.kind = DATA_BYTES, .bytes = start};
}

static Argument make_argument(Case *test, CaseContext *context, const FileParameter *parameter) {
    const FileArgument *in = &parameter->in, *out = &parameter->out, *shape = out->contents ? out : in;
    size_t size = file_argument_size(shape);
    if (shape->kind == FILE_SAMPLER)
        return ARG_SAMPLER(in->sampler);
    /* With the size of a handle, OpenCL gives a global pointer NULL, and a local one that much memory. */
    if (in->contents == CONTENTS_NULL)
        return ARG_LOCAL(in->kind == FILE_BUFFER ? MAX(size, sizeof(void *)) : size);
    if (shape->kind == FILE_VALUE)
        return ARG_BYTES(make_bytes(test, context, in), size);
    const char *name = parameter->name;
    Buffer *buffer = shape->kind == FILE_IMAGE
                         ? case_image(test, name, shape->image)
                         : case_output(test, name, shape->type, size / type_size(shape->type));
    if (in->contents)
        buffer->initial = (Data){.kind = DATA_BYTES, .bytes = make_bytes(test, context, in)};
    buffer->guarded &= out->contents != CONTENTS_ABSENT;
    if (out->contents)
        expect_contents(test, buffer, out, in->contents != CONTENTS_ABSENT);
    return ARG_BUFFER(buffer);
}

static bool allows_group(const CaseContext *context, const Range *range) {
    uint64_t items = 1;
    for (unsigned d = 0; range->local[0] && d < range->dimensions; d++)
        if (range->local[d] > context->device->limits.max_item_sizes[d] ||
            __builtin_mul_overflow(items, range->local[d], &items))
            return false;
    return items <= context->group_limit;
}

void file_case_make(Case *test, CaseContext *context, const FileTest *given) {
    if (!allows_group(context, &given->range)) {
        case_skip(test,
                  "the device allows no group of that size: its kernels may have %" PRIu64 " items in one",
                  context->group_limit);
        return;
    }
    Argument *arguments = case_alloc(test, given->parameter_count, sizeof *arguments);
    uint64_t local_memory = 0;
    for (size_t i = 0; i < given->parameter_count; i++) {
        const FileParameter *parameter = &given->parameters[i];
        arguments[i] = make_argument(test, context, parameter);
        local_memory += arguments[i].kind == ARGUMENT_LOCAL ? arguments[i].size : 0;
    }
    if (local_memory > context->device->limits.local_memory)
        case_skip(test, "the device lacks the %" PRIu64 " bytes of local memory that it needs", local_memory);
    case_launch_with(test, given->kernel, given->range, arguments, given->parameter_count);
    test->only_runs = !test->comparison_count;
}

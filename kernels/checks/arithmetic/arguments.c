#include "kernels/harness/check.h"

enum { MAX_VALUES = 64, RECORD_SIZE = 64 };

typedef struct {
    const char *name;
    Type type; /* TYPE_FLOAT stands for the variant's floating type */
    unsigned count;
    size_t offset; /* of a member */
} KernelParameter;

/* In the kernel's order. The one with no values is the struct. */
static const KernelParameter parameters[] = {
    {"char", TYPE_CHAR, 1, 0},        {"long", TYPE_LONG, 1, 0},   {"uchar", TYPE_UCHAR, 1, 0},
    {"int", TYPE_INT, 1, 0},          {"short", TYPE_SHORT, 1, 0}, {"ulong", TYPE_ULONG, 1, 0},
    {"ushort", TYPE_USHORT, 1, 0},    {"real", TYPE_FLOAT, 1, 0},  {"uint", TYPE_UINT, 1, 0},
    {"char3", TYPE_CHAR, 3, 0},       {"long2", TYPE_LONG, 2, 0},  {"uchar16", TYPE_UCHAR, 16, 0},
    {"short3", TYPE_SHORT, 3, 0},     {"uint8", TYPE_UINT, 8, 0},  {"real3", TYPE_FLOAT, 3, 0},
    {"second char", TYPE_CHAR, 1, 0}, {"struct", TYPE_CHAR, 0, 0}, {"ulong4", TYPE_ULONG, 4, 0},
};

/* Each type is aligned to its size. */
static const KernelParameter members[] = {{"struct's char", TYPE_CHAR, 1, 0},
                                          {"struct's long", TYPE_LONG, 1, 8},
                                          {"struct's short[3]", TYPE_SHORT, 3, 16},
                                          {"struct's int4", TYPE_INT, 4, 32},
                                          {"struct's uchar", TYPE_UCHAR, 1, 48}};

static void plan(Plan *plan) {
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++) {
        Variant *variant = plan_variant(plan, "%s", type_name(type));
        variant_define(variant, "REAL %s", type_name(type));
        variant_define(variant, "REAL_3 %s3", type_name(type));
        variant_define(variant, "BITS_OF as_%s", type_name(type_integer(type_size(type), false)));
        variant->type = type;
        variant->needs = type == TYPE_DOUBLE ? FEATURE_FP64 : 0;
    }
}

typedef struct {
    uint64_t *values;
    const char **names;
    size_t count;
} Passed;

/* Returns the size of the argument. */
static size_t draw(Case *test, CaseContext *context, const KernelParameter *parameter, uint8_t *bytes,
                   Passed *passed) {
    Type type = parameter->type == TYPE_FLOAT ? context->variant->type : parameter->type;
    for (unsigned i = 0; i < parameter->count; i++) {
        /* The top bit is set in the first value, to tell a sign extension from a zero extension. */
        uint64_t bits = context_random(context) | (i ? 0 : type_mask(type) / 2 + 1);
        bits = type_is_float(type) ? type_from_double(type, (double)(int64_t)bits / 3)
                                   : (uint64_t)type_extend(type, bits);
        type_store(type, bytes + parameter->offset, i, bits);
        passed->names[passed->count] = parameter->count > 1
                                           ? case_text(test, "element %u of the %s", i, parameter->name)
                                           : case_text(test, "the %s", parameter->name);
        passed->values[passed->count++] = bits;
    }
    return type_size(type) * (parameter->count == 3 ? 4 : parameter->count);
}

static void make(Case *test, CaseContext *context) {
    Passed passed = {case_alloc(test, MAX_VALUES, sizeof(uint64_t)),
                     case_alloc(test, MAX_VALUES, sizeof(const char *)), 0};
    Argument arguments[1 + COUNT_OF(parameters)];
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        uint8_t *bytes = case_alloc(test, RECORD_SIZE, 1);
        size_t size = draw(test, context, &parameters[i], bytes, &passed);
        for (size_t member = 0; !size && member < COUNT_OF(members); member++)
            draw(test, context, &members[member], bytes, &passed);
        arguments[1 + i] = ARG_BYTES(bytes, size ? size : RECORD_SIZE);
    }
    Buffer *out = case_output(test, "arguments", TYPE_LONG, passed.count);
    arguments[0] = ARG_BUFFER(out);
    case_launch_with(test, "take_arguments", range_1d(1, 1), arguments, COUNT_OF(arguments));
    expect_fields(case_expect_data(test, out, (Data){.kind = DATA_BYTES, .bytes = passed.values}),
                  passed.names, passed.count);
}

const Check arithmetic_arguments = {
    .name = "arithmetic.arguments",
    .description =
        "Scalars of every type, vectors and a struct with padding reach a kernel as they were passed.",
    .source = "arithmetic/arguments.cl",
    .plan = plan,
    .make = make,
};

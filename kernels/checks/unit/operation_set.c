#include "kernels/checks/unit/operation_set.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/checks/support/operands.h"
#include "kernels/checks/support/streams.h"

static Type word_of(const OperationSet *set) {
    return type_size(set->type) == 8 ? TYPE_ULONG : TYPE_UINT;
}

static unsigned fraction_bits(Type type) {
    return type == TYPE_HALF ? 10 : type == TYPE_FLOAT ? 23 : type == TYPE_DOUBLE ? 52 : 0;
}

static size_t count_operations(const OperationSet *set) {
    size_t count = 0;
    while (set->operations[count].code)
        count++;
    return count;
}

void operation_set_plan(Plan *plan, const OperationSet *set) {
    Variant *variant = plan_variant(plan, "%s", set->name);
    const char *type = set->as_type ? set->as_type : type_name(set->type);
    streams_define(variant, plan, word_of(set), count_operations(set));
    variant_define(variant, "T %s", type);
    variant_define(variant, "AS_T as_%s", type);
    variant_define(variant, "FRACTION_BITS %u", fraction_bits(set->type));
    if (set->switch_on)
        variant_define(variant, "%s", set->switch_on);
    const char *to_word = word_of(set) == TYPE_ULONG ? "as_ulong" : "as_uint";
    Text list = {0};
    for (const Operation *each = set->operations; each->code; each++)
        text_printf(&list, " \\\n    DIGEST(%td, %s(%s));", each - set->operations,
                    each->to_word ? each->to_word : to_word, each->code);
    variant_define(variant, "OPERATIONS%s", list.bytes);
    free(list.bytes);
    variant->needs = set->needs;
    variant->data = set;
}

static bool is_in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool uses_operand(const char *code, char name) {
    for (const char *at = code; (at = strchr(at, name)); at++)
        if ((at == code || !is_in_name(at[-1])) && !is_in_name(at[1]))
            return true;
    return false;
}

/* As OPERAND in the kernel. */
static ValueText format_operand(const OperationSet *set, uint32_t counter, uint32_t key, uint32_t number,
                                bool is_integer) {
    Type type = set->type, word = word_of(set);
    if (is_integer || !type_is_float(type))
        return type_format(word, integer_operand(type_bits(word), counter, key, number));
    uint64_t bits = float_operand(type_bits(type), fraction_bits(type), counter, key, number);
    if (type != TYPE_HALF)
        return type_format(type, bits);
    return type_format(word, bits | float_operand(16, fraction_bits(type), counter, ~key, number) << 16);
}

static void describe_operands(const Streams *streams, size_t field, uint32_t counter, Text *out) {
    static const char names[] = "xyzwn";
    for (uint32_t number = 0; names[number]; number++)
        if (uses_operand(streams->fields[field], names[number]))
            text_printf(
                out, "%s%c = %s", out->length ? ", " : "", names[number],
                format_operand(streams->context, counter, streams->key, number, names[number] == 'n').text);
}

static StreamKernel describe_kernel(Case *test, const CaseContext *context) {
    const OperationSet *set = context->variant->data;
    size_t count = count_operations(set);
    const char **fields = case_alloc(test, count, sizeof(const char *));
    for (size_t i = 0; i < count; i++)
        fields[i] = set->operations[i].code;
    return (StreamKernel){.kernel = "stream_operations",
                          .word = word_of(set),
                          .shape = {.fields = fields,
                                    .field_count = count,
                                    .items = streams_group_size(context),
                                    .results_per_step = 1,
                                    .operations_per_step = count,
                                    .describe = describe_operands,
                                    .context = set},
                          .streams_per_launch = 2};
}

static void add_launch(Case *test, CaseContext *context, uint32_t steps) {
    StreamKernel kernel = describe_kernel(test, context);
    StreamLaunches launches = streams_open(test, context, &kernel, steps, 1);
    streams_launch(&launches, NULL, 0);
}

void operation_set_make(Case *test, CaseContext *context) {
    StreamKernel kernel = describe_kernel(test, context);
    streams_search(test, context, &kernel, add_launch);
}

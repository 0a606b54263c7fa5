#include "kernels/floating/menu.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *width_suffix(unsigned width) {
    static const char *const suffixes[] = {[1] = "", [2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"};
    return suffixes[width];
}

static size_t batch_size(size_t count) {
    return sizeof(Batch) + count * sizeof(Operation);
}

void menu_begin_batch(Menu *menu, const char *name) {
    Batch *batch = *APPEND(menu->batches, menu->batch_count) = xcalloc(1, sizeof(Batch));
    batch->name = name;
    batch->first = menu->operation_count;
}

void menu_add(Menu *menu, const Operation *operation, const char *statement_format, ...) {
    Batch **batch = &menu->batches[menu->batch_count - 1];
    *batch = xreallocarray(*batch, 1, batch_size((*batch)->count + 1));
    (*batch)->operations[(*batch)->count++] = *operation;
    menu->needs |= operation_needs(operation);

    va_list arguments;
    va_start(arguments, statement_format);
    char *statement = xvasprintf(statement_format, arguments);
    va_end(arguments);
    text_printf(&menu->statements, " \\\n    OPERATION(%u, %s)", menu->operation_count++, statement);
    free(statement);
}

static void add_operand(Text *code, const Operation *operation, int index) {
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

void menu_add_function(Menu *menu, const Operation *operation) {
    Type type = operation->operands[0];
    if (!menu->definitions.length)
        text_printf(&menu->definitions, "#define T %s\n#define MASK %s\n", type_name(type),
                    type_name(type_integer(type_size(type), true)));
    char *pattern = function_code(operation->function);
    Text code = {0};
    for (const char *at = pattern; *at; at++)
        if (strchr("ABC", *at) && !is_in_word(at[1]) && (at == pattern || !is_in_word(at[-1])))
            add_operand(&code, operation, *at - 'A');
        else
            text_append(&code, at, 1);
    menu_add(menu, operation, "STORE(%s, %s)", type_name(operation->result), code.bytes);
    free(code.bytes);
    free(pattern);
}

static void plan_batch(const Menu *menu, Plan *plan, const Batch *batch, Inputs inputs) {
    Variant *variant = plan_variant(plan, "%s-%s%s%s", batch->name, type_name(batch->operations->operands[0]),
                                    width_suffix(menu->width), inputs == INPUTS_EDGES ? "-edges" : "");
    if (menu->definitions.length)
        text_add(&variant->preamble, menu->definitions.bytes);
    variant_define(variant, "WIDTH %u", menu->width);
    variant_define(variant, "OPERATIONS%s", menu->statements.bytes);
    variant->needs = menu->needs;
    variant->options = menu->options;
    variant->in_slice = menu->in_slice;
    variant->number = inputs;
    variant->data = variant->owned =
        memcpy(xmalloc(batch_size(batch->count)), batch, batch_size(batch->count));
}

void menu_plan(Menu *menu, Plan *plan) {
    unsigned wanted = menu->inputs ? menu->inputs : INPUTS_EDGES | INPUTS_RANDOM;
    for (size_t i = 0; i < menu->batch_count; i++) {
        for (unsigned inputs = 1; menu->batches[i]->count && inputs <= wanted; inputs *= 2)
            if (wanted & inputs)
                plan_batch(menu, plan, menu->batches[i], inputs);
        free(menu->batches[i]);
    }
    free(menu->batches);
    free(menu->definitions.bytes);
    free(menu->statements.bytes);
    *menu = (Menu){
        .width = menu->width, .in_slice = menu->in_slice, .options = menu->options, .inputs = menu->inputs};
}

void menu_plan_widths(Plan *plan, void (*plan_at)(Plan *plan, unsigned width)) {
    plan_at(plan, 1);
    for (size_t i = 0; i < VECTOR_WIDTH_COUNT; i++)
        if (plan->profile != PROFILE_QUICK || vector_widths[i] == plan_width(plan))
            plan_at(plan, vector_widths[i]);
}

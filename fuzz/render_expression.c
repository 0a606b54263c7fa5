#include <inttypes.h>
#include <math.h>

#include "fuzz/writer.h"

void write_type(Writer *writer, ValueType type) {
    if (!type.lanes)
        text_printf(writer->out, "Record%s", writer->suffix);
    else
        text_add(writer->out, type_name(type.scalar));
    if (type.lanes > 1)
        text_printf(writer->out, "%u", type.lanes);
}

void write_name(Writer *writer, unsigned variable) {
    static const char *const given[] = {"id", "lid", "fuel"};
    static const char *const prefixes[] = {"v", "i", "p", "tile", "out", "in", "n"};
    if (variable < FIRST_OWN_VARIABLE) {
        text_add(writer->out, given[variable]);
        return;
    }
    Space space = writer->program->variables[variable].space;
    if (!writer->numbers[variable])
        writer->numbers[variable] = ++writer->next_numbers[space];
    text_printf(writer->out, "%s%u", prefixes[space], writer->numbers[variable]);
}

static void write_cast(Writer *writer, ValueType type) {
    text_add(writer->out, "(");
    write_type(writer, type);
    text_add(writer->out, ")");
}

/* Exactly, since C does not say which way a compiler rounds a literal. */
static void write_floating(Text *out, Type type, uint64_t bits) {
    double number = type_to_double(type, bits);
    if (fabs(number) < 1e9 && 4 * number == floor(4 * number))
        text_printf(out, "%.*f", 2 * number == floor(2 * number) ? 1 : 2, number);
    else
        text_printf(out, "%a", number);
    text_add(out, type == TYPE_FLOAT ? "f" : "");
}

static void write_number(Text *out, Type type, uint64_t bits) {
    const char *suffix = type == TYPE_UINT ? "u" : type == TYPE_LONG ? "L" : type == TYPE_ULONG ? "UL" : "";
    if (type_is_float(type))
        write_floating(out, type, bits);
    else if (!type_is_signed(type))
        text_printf(out, bits < 1000 ? "%" PRIu64 "%s" : "0x%" PRIx64 "%s", bits, suffix);
    else if (bits == type_lowest(type) && type_size(type) >= 4)
        text_add(out, type == TYPE_INT ? "INT_MIN" : "LONG_MIN");
    else
        text_printf(out, "%" PRId64 "%s", type_extend(type, bits), suffix);
}

static bool is_promoted(ValueType type) {
    return type.lanes == 1 && type_size(type.scalar) < 4;
}

static void write_literal(Writer *writer, ValueType type, uint64_t bits) {
    if (type.lanes > 1 || is_promoted(type))
        write_cast(writer, type);
    text_add(writer->out, type.lanes > 1 ? "(" : "");
    write_number(writer->out, type.scalar, bits);
    text_add(writer->out, type.lanes > 1 ? ")" : "");
}

static void write_place(Writer *writer, const Node *place) {
    const Variable *variable = &writer->program->variables[place->variable];
    bool is_pointer = variable->space == SPACE_POINTER;
    text_add(writer->out, is_pointer && !place->type.lanes ? "*" : "");
    write_name(writer, place->variable);
    if (!variable->layout.type.lanes && place->type.lanes)
        text_printf(writer->out, "%s%c", is_pointer ? "->" : ".", 'a' + (int)place->value);
    if (place->kid_count) {
        text_add(writer->out, "[");
        write_expression(writer, place->kids[0]);
        text_add(writer->out, "]");
    }
}

static void write_query(Writer *writer, const Node *node, bool with_cast) {
    static const char *const names[] = {"global_id",   "local_id",   "group_id",     "local_size",
                                        "global_size", "num_groups", "global_offset"};
    if (node->form == QUERY_GROUP_ITEMS) {
        write_literal(writer, node->type, launch_group_items(&writer->program->launch));
        return;
    }
    if (with_cast)
        write_cast(writer, node->type);
    text_printf(writer->out, "get_%s(%u)", names[node->form], (unsigned)node->value);
}

static void write_arguments(Writer *writer, const Node *node) {
    for (size_t i = 0; i < node->kid_count; i++) {
        text_add(writer->out, i ? ", " : "(");
        write_expression(writer, node->kids[i]);
    }
    text_add(writer->out, ")");
}

static void write_bracketed(Writer *writer, const Node *node) {
    text_add(writer->out, "(");
    write_expression(writer, node);
    text_add(writer->out, ")");
}

static bool uses_operator(const Node *node) {
    return node->kind == NODE_CHOICE || (node->kind == NODE_OPERATION && node->operation < FIRST_BUILT_IN);
}

/* Of a swizzle or a unary operator, which would bind to only a part of a cast or a negative number. */
static void write_tight_operand(Writer *writer, const Node *node) {
    if (node->kind == NODE_PLACE || (node->kind == NODE_OPERATION && !uses_operator(node)))
        write_expression(writer, node);
    else
        write_bracketed(writer, node);
}

static void write_operator(Writer *writer, const Node *node) {
    const char *spelling = node->kind == NODE_CHOICE ? "?" : operation_spelling(node->operation);
    if (node->kid_count == 1) {
        text_add(writer->out, spelling);
        write_tight_operand(writer, node->kids[0]);
        return;
    }
    for (size_t i = 0; i < node->kid_count; i++) {
        if (i)
            text_printf(writer->out, " %s ", i == 1 ? spelling : ":");
        write_operand(writer, node->kids[i]);
    }
}

static bool is_cast(const Node *node) {
    return node->kind == NODE_CONVERT && node->type.lanes == 1 && !node->form;
}

static void write_conversion(Writer *writer, const Node *node) {
    if (is_cast(node)) {
        write_cast(writer, node->type);
        write_operand(writer, node->kids[0]);
        return;
    }
    text_add(writer->out, node->kind == NODE_CONVERT ? "convert_" : "as_");
    write_type(writer, node->type);
    text_add(writer->out, node->kind == NODE_CONVERT && node->form ? "_sat" : "");
    write_arguments(writer, node);
}

void write_expression(Writer *writer, const Node *node) {
    if (uses_operator(node) && is_promoted(node->type)) {
        write_cast(writer, node->type);
        text_add(writer->out, "(");
        write_operator(writer, node);
        text_add(writer->out, ")");
    } else if (uses_operator(node)) {
        write_operator(writer, node);
    } else if (node->kind == NODE_LITERAL) {
        write_literal(writer, node->type, node->value);
    } else if (node->kind == NODE_PLACE) {
        write_place(writer, node);
    } else if (node->kind == NODE_QUERY) {
        write_query(writer, node, true);
    } else if (node->kind == NODE_OPERATION) {
        text_add(writer->out, operation_spelling(node->operation));
        write_arguments(writer, node);
    } else if (node->kind == NODE_VECTOR) {
        write_cast(writer, node->type);
        write_arguments(writer, node);
    } else if (node->kind == NODE_SWIZZLE) {
        write_tight_operand(writer, node->kids[0]);
        text_add(writer->out, ".s");
        for (unsigned lane = 0; lane < node->type.lanes; lane++)
            text_printf(writer->out, "%x", (unsigned)(node->value >> 4 * lane & 15));
    } else {
        write_conversion(writer, node);
    }
}

void write_operand(Writer *writer, const Node *node) {
    if (uses_operator(node) && node->kid_count > 1 && !is_promoted(node->type))
        write_bracketed(writer, node);
    else
        write_expression(writer, node);
}

void write_converted(Writer *writer, const Node *node) {
    if (is_cast(node))
        write_expression(writer, node->kids[0]);
    else if (uses_operator(node))
        write_operator(writer, node);
    else if (node->kind == NODE_QUERY)
        write_query(writer, node, false);
    else if (node->kind == NODE_LITERAL && node->type.lanes == 1)
        write_number(writer->out, node->type.scalar, node->value);
    else
        write_expression(writer, node);
}

#include "kernels/fuzzer/language/render.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const Program *program;
    const char *suffix; /* of each name at file scope */
    Text *out;
    unsigned numbers[MAX_VARIABLES]; /* from 1, in the order in which variables are first named; else 0 */
    unsigned next_numbers[SPACE_INDEX];
    unsigned depth, loops, labels, label;
} SourceWriter;

static void write_expression(SourceWriter *writer, const Node *node);
static void write_operand(SourceWriter *writer, const Node *node);

static void write_type(SourceWriter *writer, ValueType type) {
    if (!type.lanes)
        text_printf(writer->out, "Record%s", writer->suffix);
    else
        text_add(writer->out, type_name(type.scalar));
    if (type.lanes > 1)
        text_printf(writer->out, "%u", type.lanes);
}

static void write_name(SourceWriter *writer, unsigned variable) {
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

static void write_cast(SourceWriter *writer, ValueType type) {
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

static void write_literal(SourceWriter *writer, ValueType type, uint64_t bits) {
    if (type.lanes > 1 || is_promoted(type))
        write_cast(writer, type);
    text_add(writer->out, type.lanes > 1 ? "(" : "");
    write_number(writer->out, type.scalar, bits);
    text_add(writer->out, type.lanes > 1 ? ")" : "");
}

static void write_place(SourceWriter *writer, const Node *place) {
    const Variable *variable = &writer->program->variables[place->variable];
    bool is_pointer = variable->space == SPACE_POINTER;
    text_add(writer->out, is_pointer && !place->type.lanes ? "*" : "");
    write_name(writer, place->variable);
    if (!variable->layout.type.lanes && place->type.lanes)
        text_printf(writer->out, "%s%c", is_pointer ? "->" : ".", 'a' + (int)place->value);
    if (place->child_count) {
        text_add(writer->out, "[");
        write_expression(writer, place->children[0]);
        text_add(writer->out, "]");
    }
}

static void write_query(SourceWriter *writer, const Node *node, bool with_cast) {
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

static void write_arguments(SourceWriter *writer, const Node *node) {
    for (size_t i = 0; i < node->child_count; i++) {
        text_add(writer->out, i ? ", " : "(");
        write_expression(writer, node->children[i]);
    }
    text_add(writer->out, ")");
}

static void write_bracketed(SourceWriter *writer, const Node *node) {
    text_add(writer->out, "(");
    write_expression(writer, node);
    text_add(writer->out, ")");
}

static bool uses_operator(const Node *node) {
    return node->kind == NODE_CHOICE || (node->kind == NODE_OPERATION && node->operation < FIRST_BUILT_IN);
}

/* Of a swizzle or a unary operator, which would bind to only a part of a cast or a negative number. */
static void write_tight_operand(SourceWriter *writer, const Node *node) {
    if (node->kind == NODE_PLACE || (node->kind == NODE_OPERATION && !uses_operator(node)))
        write_expression(writer, node);
    else
        write_bracketed(writer, node);
}

static void write_operator(SourceWriter *writer, const Node *node) {
    const char *spelling = node->kind == NODE_CHOICE ? "?" : operation_spelling(node->operation);
    if (node->child_count == 1) {
        text_add(writer->out, spelling);
        write_tight_operand(writer, node->children[0]);
        return;
    }
    for (size_t i = 0; i < node->child_count; i++) {
        if (i)
            text_printf(writer->out, " %s ", i == 1 ? spelling : ":");
        write_operand(writer, node->children[i]);
    }
}

static bool is_cast(const Node *node) {
    return node->kind == NODE_CONVERT && node->type.lanes == 1 && !node->form;
}

static void write_conversion(SourceWriter *writer, const Node *node) {
    if (is_cast(node)) {
        write_cast(writer, node->type);
        write_operand(writer, node->children[0]);
        return;
    }
    text_add(writer->out, node->kind == NODE_CONVERT ? "convert_" : "as_");
    write_type(writer, node->type);
    text_add(writer->out, node->kind == NODE_CONVERT && node->form ? "_sat" : "");
    write_arguments(writer, node);
}

/* Writes no brackets around the whole. */
static void write_expression(SourceWriter *writer, const Node *node) {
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
        write_tight_operand(writer, node->children[0]);
        text_add(writer->out, ".s");
        for (unsigned lane = 0; lane < node->type.lanes; lane++)
            text_printf(writer->out, "%x", (unsigned)(node->value >> 4 * lane & 15));
    } else {
        write_conversion(writer, node);
    }
}

/* Writes brackets, unless the node binds tighter than any binary operator. */
static void write_operand(SourceWriter *writer, const Node *node) {
    if (uses_operator(node) && node->child_count > 1 && !is_promoted(node->type))
        write_bracketed(writer, node);
    else
        write_expression(writer, node);
}

/* For places where C converts implicitly, such as an assignment: leaves out a cast around the whole. */
static void write_converted(SourceWriter *writer, const Node *node) {
    if (is_cast(node))
        write_expression(writer, node->children[0]);
    else if (uses_operator(node))
        write_operator(writer, node);
    else if (node->kind == NODE_QUERY)
        write_query(writer, node, false);
    else if (node->kind == NODE_LITERAL && node->type.lanes == 1)
        write_number(writer->out, node->type.scalar, node->value);
    else
        write_expression(writer, node);
}

static void write_statement(SourceWriter *writer, const Node *node);

static void begin_line(SourceWriter *writer, const char *start) {
    text_printf(writer->out, "%*s%s", 4 * (int)writer->depth, "", start);
}

static void write_statements(SourceWriter *writer, const Node *block) {
    writer->depth++;
    for (size_t i = 0; i < block->child_count; i++)
        write_statement(writer, block->children[i]);
    writer->depth--;
}

static void write_braced(SourceWriter *writer, const Node *block) {
    text_add(writer->out, block->child_count ? " {\n" : " {}");
    write_statements(writer, block);
    if (block->child_count)
        begin_line(writer, "}");
}

static bool is_one_liner(const Node *block) {
    return block->child_count == 1 &&
           (block->children[0]->kind == NODE_ASSIGN || block->children[0]->kind >= NODE_BREAK);
}

/* Ends the line. */
static void write_body(SourceWriter *writer, const Node *block) {
    if (!is_one_liner(block))
        write_braced(writer, block);
    text_add(writer->out, "\n");
    if (is_one_liner(block))
        write_statements(writer, block);
}

static void write_declarator(SourceWriter *writer, unsigned number, bool as_parameter) {
    const Variable *variable = &writer->program->variables[number];
    Space space = variable->space;
    bool is_global = space == SPACE_OUTPUT || space == SPACE_INPUT;
    bool is_pointer = space == SPACE_POINTER || (as_parameter && variable->layout.count);
    text_printf(writer->out, "%s%s%s",
                is_global              ? "global "
                : space == SPACE_LOCAL ? "local "
                                       : "",
                space == SPACE_INPUT ? "const " : "", variable->is_volatile ? "volatile " : "");
    write_type(writer, variable->layout.type);
    text_add(writer->out, is_pointer ? " *" : " ");
    text_add(writer->out, is_global && writer->program->styles & STYLE_RESTRICT ? "restrict " : "");
    write_name(writer, number);
    if (variable->layout.count && !is_pointer)
        text_printf(writer->out, "[%u]", variable->layout.count);
}

static void write_declaration(SourceWriter *writer, const Node *node) {
    Layout layout = writer->program->variables[node->variable].layout;
    bool is_record = !layout.type.lanes, has_braces = is_record || layout.count;
    write_declarator(writer, node->variable, false);
    text_add(writer->out, has_braces ? " = {" : " = ");
    for (size_t i = 0; i < node->child_count; i++) {
        bool is_array = is_record && writer->program->members[i].count;
        text_printf(writer->out, "%s%s", i ? ", " : "", is_array ? "{" : "");
        write_converted(writer, node->children[i]);
        text_add(writer->out, is_array ? "}" : "");
    }
    text_add(writer->out, has_braces ? "}" : "");
}

static void write_if(SourceWriter *writer, const Node *node) {
    text_add(writer->out, "if (");
    write_expression(writer, node->children[0]);
    text_add(writer->out, ")");
    if (!node->children[2]->child_count) {
        write_body(writer, node->children[1]);
        return;
    }
    write_braced(writer, node->children[1]);
    text_add(writer->out, " else");
    write_braced(writer, node->children[2]);
    text_add(writer->out, "\n");
}

static void write_fuel(SourceWriter *writer, const Node *loop, unsigned number) {
    if (loop->form == FUEL_ARGUMENT)
        text_printf(writer->out, "left%u = fuel", number);
    else
        text_printf(writer->out, "left%u = %u", number,
                    (unsigned)writer->program->variables[VARIABLE_FUEL].value);
}

static void write_for_head(SourceWriter *writer, const Node *loop, unsigned number) {
    text_add(writer->out, "for (");
    write_declarator(writer, loop->variable, false);
    text_add(writer->out, " = ");
    write_converted(writer, loop->children[0]);
    if (loop->form != FUEL_NONE) {
        text_add(writer->out, ", ");
        write_fuel(writer, loop, number);
        text_printf(writer->out, "; left%u-- && ", number);
    } else {
        text_add(writer->out, "; ");
    }
    write_name(writer, loop->variable);
    text_printf(writer->out, " %s ", operation_spelling(loop->operation));
    write_operand(writer, loop->children[1]);
    text_add(writer->out, "; ");
    write_name(writer, loop->variable);
    text_add(writer->out, loop->operation == OP_GREATER ? " -= " : " += ");
    write_expression(writer, loop->children[2]);
    text_add(writer->out, ")");
}

static void write_loop(SourceWriter *writer, const Node *loop) {
    unsigned number = ++writer->loops;
    bool has_fuel = loop->form != FUEL_NONE, tests_last = loop->kind == NODE_DO;
    const Node *body = loop->children[loop->child_count - 1];
    if (loop->kind == NODE_FOR) {
        if (writer->program->styles & STYLE_UNROLL_HINTS && writer->program->styles & STYLE_NEWEST_LANGUAGE)
            text_printf(writer->out, "__attribute__((opencl_unroll_hint(%u))) ", 1 + number % 4);
        write_for_head(writer, loop, number);
        write_body(writer, body);
        return;
    }
    if (has_fuel) {
        text_add(writer->out, tests_last ? "uint " : "for (uint ");
        write_fuel(writer, loop, number);
        text_add(writer->out, tests_last ? ";\n" : "; ");
    }
    if (tests_last) {
        text_printf(writer->out, "%*sdo", has_fuel ? 4 * (int)writer->depth : 0, "");
        write_braced(writer, body);
    }
    text_add(writer->out, tests_last ? " while (" : has_fuel ? "" : "while (");
    if (has_fuel)
        text_printf(writer->out, tests_last ? "--left%u && " : "left%u-- && ", number);
    (has_fuel ? write_operand : write_expression)(writer, loop->children[0]);
    text_add(writer->out, tests_last ? ");\n" : has_fuel ? ";)" : ")");
    if (!tests_last)
        write_body(writer, body);
}

static void write_switch(SourceWriter *writer, const Node *node) {
    text_add(writer->out, "switch (");
    write_expression(writer, node->children[0]);
    text_add(writer->out, ") {\n");
    for (size_t i = 1; i < node->child_count; i++) {
        begin_line(writer, "");
        if (i + 1 < node->child_count)
            text_printf(writer->out, "case %zu:", i - 1);
        else
            text_add(writer->out, "default:");
        write_body(writer, node->children[i]);
    }
    begin_line(writer, "}\n");
}

static void write_labelled(SourceWriter *writer, const Node *node) {
    unsigned outer = writer->label;
    writer->label = ++writer->labels;
    text_add(writer->out, "{\n");
    write_statements(writer, node->children[0]);
    begin_line(writer, "}");
    text_printf(writer->out, " done%u:;\n", writer->label);
    writer->label = outer;
}

static const char *combining_name(Operation operation) {
    static const char *const names[] = {
        [OP_ADD] = "add", [OP_SUBTRACT] = "sub", [OP_AND] = "and", [OP_OR] = "or",
        [OP_XOR] = "xor", [OP_MIN] = "min",      [OP_MAX] = "max",
    };
    return names[operation];
}

static void write_collective(SourceWriter *writer, const Node *node) {
    static const char *const names[] = {
        "reduce_", "scan_inclusive_", "scan_exclusive_", "broadcast", "broadcast", "any", "all"};
    const Launch *launch = &writer->program->launch;
    bool broadcasts = node->form == COLLECTIVE_FIRST || node->form == COLLECTIVE_LAST;
    /* A vote may give any value but 0 for true. */
    text_printf(writer->out, "%swork_group_%s%s(", node->form >= COLLECTIVE_ANY ? "!!" : "",
                names[node->form], node->form <= COLLECTIVE_EXCLUSIVE ? combining_name(node->operation) : "");
    write_expression(writer, node->children[1]);
    for (unsigned i = 0; broadcasts && i < launch->dimensions; i++)
        text_printf(writer->out, ", %u", node->form == COLLECTIVE_LAST ? launch->local[i] - 1 : 0);
    text_add(writer->out, ")");
}

/* Lists the kernel's variables that a function uses. A helper takes them after its own parameters. */
static size_t list_shared(const Program *program, unsigned function, unsigned variables[MAX_VARIABLES]) {
    bool used[MAX_VARIABLES];
    program_find_used(program, function, used);
    size_t count = 0;
    for (Space space = SPACE_LOCAL; space <= SPACE_INDEX; space++)
        for (unsigned i = 0; i < program->variable_count; i++)
            if (used[i] && program->variables[i].space == space)
                variables[count++] = i;
    return count;
}

static void write_call(SourceWriter *writer, const Node *call) {
    const Function *function = &writer->program->functions[call->value];
    text_printf(writer->out, "helper%u%s(", (unsigned)call->value, writer->suffix);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        bool is_pointer = writer->program->variables[function->parameters[i]].space == SPACE_POINTER;
        text_printf(writer->out, "%s%s", i ? ", " : "", is_pointer ? "&" : "");
        write_converted(writer, call->children[i + 1]);
    }
    unsigned shared[MAX_VARIABLES];
    for (size_t i = 0, count = list_shared(writer->program, (unsigned)call->value, shared); i < count; i++) {
        text_add(writer->out, i || function->parameter_count ? ", " : "");
        write_name(writer, shared[i]);
    }
    text_add(writer->out, ")");
}

static void write_simple(SourceWriter *writer, const Node *node) {
    static const char *const fences[] = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                         "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    switch (node->kind) {
    case NODE_DECLARE:
        write_declaration(writer, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        text_add(writer->out, node->kind == NODE_BREAK ? "break" : "continue");
        break;
    case NODE_GOTO:
        text_printf(writer->out, "goto done%u", writer->label);
        break;
    case NODE_RETURN:
        text_add(writer->out, node->child_count ? "return " : "return");
        if (node->child_count)
            write_converted(writer, node->children[0]);
        break;
    case NODE_BARRIER:
        text_printf(writer->out, "barrier(%s)", fences[node->form]);
        break;
    case NODE_ATOMIC:
        text_printf(writer->out, "atomic_%s(&",
                    combining_name(writer->program->variables[node->children[0]->variable].atomic));
        write_expression(writer, node->children[0]);
        text_add(writer->out, ", ");
        write_expression(writer, node->children[1]);
        text_add(writer->out, ")");
        break;
    default:
        write_expression(writer, node->children[0]);
        text_add(writer->out, " = ");
        if (node->kind == NODE_ASSIGN)
            write_converted(writer, node->children[1]);
        else
            (node->kind == NODE_CALL ? write_call : write_collective)(writer, node);
    }
    text_add(writer->out, ";\n");
}

static void write_statement(SourceWriter *writer, const Node *node) {
    begin_line(writer, "");
    (node->kind == NODE_IF         ? write_if
     : node_is_loop(node)          ? write_loop
     : node->kind == NODE_SWITCH   ? write_switch
     : node->kind == NODE_LABELLED ? write_labelled
                                   : write_simple)(writer, node);
}

static void write_helper(SourceWriter *writer, unsigned number) {
    const Function *function = &writer->program->functions[number];
    text_add(writer->out, writer->program->styles & STYLE_STATIC_HELPERS ? "static inline " : "");
    write_type(writer, function->result);
    text_printf(writer->out, " helper%u%s(", number, writer->suffix);
    unsigned shared[MAX_VARIABLES];
    size_t own = function->parameter_count, count = own + list_shared(writer->program, number, shared);
    for (size_t i = 0; i < count; i++) {
        text_add(writer->out, i ? ", " : "");
        write_declarator(writer, i < own ? function->parameters[i] : shared[i - own], true);
    }
    text_add(writer->out, count ? ") {\n" : "void) {\n");
    write_statements(writer, function->body);
    text_add(writer->out, "}\n");
}

/* Leaves out the dimensions in which the answer is always 0. */
static void write_linear(Text *out, const char *query, const unsigned sizes[3]) {
    unsigned stride = 1;
    for (unsigned i = 0; i < 3; stride *= sizes[i++]) {
        if (sizes[i] > 1)
            text_printf(out, "%sget_%s(%u)", stride > 1 ? " + " : "", query, i);
        if (sizes[i] > 1 && stride > 1)
            text_printf(out, " * %u", stride);
    }
    if (stride == 1)
        text_printf(out, "get_%s(0)", query);
}

static void write_indexes(SourceWriter *writer, const bool used[MAX_VARIABLES]) {
    const Launch *launch = &writer->program->launch;
    Text *out = writer->out;
    if (used[VARIABLE_LID] || (used[VARIABLE_ID] && launch->dimensions > 1)) {
        text_add(out, "    uint lid = ");
        write_linear(out, "local_id", launch->local);
        text_add(out, ";\n");
    }
    if (used[VARIABLE_ID] && launch->dimensions == 1) {
        text_printf(out, "    uint id = get_global_id(0)%s;\n",
                    launch->offset[0] ? " - get_global_offset(0)" : "");
    } else if (used[VARIABLE_ID] && launch_items(launch) == launch_group_items(launch)) {
        text_add(out, "    uint id = lid;\n");
    } else if (used[VARIABLE_ID]) {
        text_add(out, "    uint id = (");
        write_linear(out, "group_id", launch->groups);
        text_printf(out, ") * %u + lid;\n", launch_group_items(launch));
    }
}

size_t render_arguments(const Program *program, unsigned variables[MAX_VARIABLES]) {
    size_t count = 0;
    for (size_t i = 0, all = list_shared(program, KERNEL_FUNCTION, variables); i < all; i++) {
        Space space = program->variables[variables[i]].space;
        if (space != SPACE_LOCAL && space != SPACE_INDEX)
            variables[count++] = variables[i];
    }
    return count;
}

static void write_kernel(SourceWriter *writer, const char *name) {
    const Program *program = writer->program;
    const unsigned *local = program->launch.local;
    text_add(writer->out, "kernel ");
    if (program->styles & (STYLE_REQUIRED_SIZE | STYLE_SIZE_HINT))
        text_printf(writer->out, "__attribute__((%s(%u, %u, %u))) ",
                    program->styles & STYLE_REQUIRED_SIZE ? "reqd_work_group_size" : "work_group_size_hint",
                    local[0], local[1], local[2]);
    text_add(writer->out, program->styles & STYLE_VECTOR_HINT ? "__attribute__((vec_type_hint(int4))) " : "");
    text_printf(writer->out, "void %s%s(", name, writer->suffix);
    unsigned arguments[MAX_VARIABLES];
    size_t count = render_arguments(program, arguments);
    for (size_t i = 0; i < count; i++) {
        text_add(writer->out, i ? ", " : "");
        write_declarator(writer, arguments[i], true);
    }
    text_add(writer->out, count ? ") {\n" : "void) {\n");
    bool used[MAX_VARIABLES];
    program_find_used(program, KERNEL_FUNCTION, used);
    for (unsigned i = 0; i < program->variable_count; i++)
        if (used[i] && program->variables[i].space == SPACE_LOCAL) {
            text_add(writer->out, "    ");
            write_declarator(writer, i, false);
            text_add(writer->out, ";\n");
        }
    write_indexes(writer, used);
    write_statements(writer, program->functions[KERNEL_FUNCTION].body);
    text_add(writer->out, "}\n");
}

typedef struct {
    const Program *program;
    bool doubles, contraction, record;
} Needs;

static void note_needs(Node *node, void *context) {
    Needs *needs = context;
    needs->doubles |= node->type.lanes && node->type.scalar == TYPE_DOUBLE;
    /* A sum may be fused even where no product is written: a compiler makes one of fma(a, b, -0.0). */
    needs->contraction |=
        node->kind == NODE_OPERATION && type_is_float(node->type.scalar) && node->operation <= OP_MULTIPLY;
    needs->record |=
        node->kind == NODE_DECLARE && !needs->program->variables[node->variable].layout.type.lanes;
}

static void write_preamble(SourceWriter *writer) {
    const Program *program = writer->program;
    Needs needs = {.program = program};
    program_visit(program, KERNEL_FUNCTION, note_needs, &needs);
    text_add(writer->out, needs.doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "");
    text_add(writer->out, needs.contraction ? "#pragma OPENCL FP_CONTRACT OFF\n" : "");
    if (!needs.record)
        return;
    text_add(writer->out, "typedef struct { ");
    for (unsigned i = 0; i < program->member_count; i++) {
        write_type(writer, program->members[i].type);
        text_printf(writer->out, " %c", 'a' + (int)i);
        if (program->members[i].count)
            text_printf(writer->out, "[%u]", program->members[i].count);
        text_add(writer->out, "; ");
    }
    text_printf(writer->out, "} Record%s;\n", writer->suffix);
}

/* Naming the arguments first numbers them in their order. */
static SourceWriter writer_new(const Program *program, const char *suffix) {
    Text scrap = {0};
    SourceWriter writer = {.program = program, .suffix = suffix, .out = &scrap};
    unsigned arguments[MAX_VARIABLES];
    for (size_t i = 0, count = render_arguments(program, arguments); i < count; i++)
        write_name(&writer, arguments[i]);
    free(scrap.bytes);
    writer.out = NULL;
    return writer;
}

void render_program(Text *out, const Program *program, const char *suffix) {
    SourceWriter writer = writer_new(program, suffix);
    writer.out = out;
    write_preamble(&writer);
    bool called[MAX_FUNCTIONS];
    program_find_called(program, KERNEL_FUNCTION, called);
    for (unsigned number = MAX_FUNCTIONS - 1; number > KERNEL_FUNCTION; number--)
        if (called[number])
            write_helper(&writer, number);
    SourceWriter twin = writer;
    write_kernel(&writer, KERNEL_NAME);
    if (program->styles & STYLE_TWIN)
        write_kernel(&twin, "twin");
    poison_state_render(out, program->poison, suffix);
}

char *render_name(const Program *program, unsigned variable) {
    Text name = {0};
    SourceWriter writer = writer_new(program, "");
    writer.out = &name;
    write_name(&writer, variable);
    return text_take(&name);
}

char *render_options(const Program *program) {
    const char *standard = !(program->styles & STYLE_NEWEST_LANGUAGE) ? ""
                           : program->c_version < 300                 ? "-cl-std=CL2.0"
                                                                      : "-cl-std=CL3.0";
    bool unoptimised = program->styles & STYLE_UNOPTIMISED;
    return xasprintf("%s%s%s", standard, *standard && unoptimised ? " " : "",
                     unoptimised ? "-cl-opt-disable" : "");
}

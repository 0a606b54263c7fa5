#include "fuzz/writer.h"

static void write_statement(Writer *writer, const Node *node);

static void begin_line(Writer *writer, const char *start) {
    text_printf(writer->out, "%*s%s", 4 * (int)writer->depth, "", start);
}

void write_statements(Writer *writer, const Node *block) {
    writer->depth++;
    for (size_t i = 0; i < block->kid_count; i++)
        write_statement(writer, block->kids[i]);
    writer->depth--;
}

static void write_braced(Writer *writer, const Node *block) {
    text_add(writer->out, block->kid_count ? " {\n" : " {}");
    write_statements(writer, block);
    if (block->kid_count)
        begin_line(writer, "}");
}

static bool is_one_liner(const Node *block) {
    return block->kid_count == 1 &&
           (block->kids[0]->kind == NODE_ASSIGN || block->kids[0]->kind >= NODE_BREAK);
}

/* Ends the line. */
static void write_body(Writer *writer, const Node *block) {
    if (!is_one_liner(block))
        write_braced(writer, block);
    text_add(writer->out, "\n");
    if (is_one_liner(block))
        write_statements(writer, block);
}

void write_declarator(Writer *writer, unsigned number, bool as_parameter) {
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

static void write_declaration(Writer *writer, const Node *node) {
    Layout layout = writer->program->variables[node->variable].layout;
    bool is_record = !layout.type.lanes, has_braces = is_record || layout.count;
    write_declarator(writer, node->variable, false);
    text_add(writer->out, has_braces ? " = {" : " = ");
    for (size_t i = 0; i < node->kid_count; i++) {
        bool is_array = is_record && writer->program->members[i].count;
        text_printf(writer->out, "%s%s", i ? ", " : "", is_array ? "{" : "");
        write_converted(writer, node->kids[i]);
        text_add(writer->out, is_array ? "}" : "");
    }
    text_add(writer->out, has_braces ? "}" : "");
}

static void write_if(Writer *writer, const Node *node) {
    text_add(writer->out, "if (");
    write_expression(writer, node->kids[0]);
    text_add(writer->out, ")");
    if (!node->kids[2]->kid_count) {
        write_body(writer, node->kids[1]);
        return;
    }
    write_braced(writer, node->kids[1]);
    text_add(writer->out, " else");
    write_braced(writer, node->kids[2]);
    text_add(writer->out, "\n");
}

static void write_fuel(Writer *writer, const Node *loop, unsigned number) {
    if (loop->form == FUEL_ARGUMENT)
        text_printf(writer->out, "left%u = fuel", number);
    else
        text_printf(writer->out, "left%u = %u", number,
                    (unsigned)writer->program->variables[VARIABLE_FUEL].value);
}

static void write_for_head(Writer *writer, const Node *loop, unsigned number) {
    text_add(writer->out, "for (");
    write_declarator(writer, loop->variable, false);
    text_add(writer->out, " = ");
    write_converted(writer, loop->kids[0]);
    if (loop->form != FUEL_NONE) {
        text_add(writer->out, ", ");
        write_fuel(writer, loop, number);
        text_printf(writer->out, "; left%u-- && ", number);
    } else {
        text_add(writer->out, "; ");
    }
    write_name(writer, loop->variable);
    text_printf(writer->out, " %s ", operation_spelling(loop->operation));
    write_operand(writer, loop->kids[1]);
    text_add(writer->out, "; ");
    write_name(writer, loop->variable);
    text_add(writer->out, loop->operation == OP_GREATER ? " -= " : " += ");
    write_expression(writer, loop->kids[2]);
    text_add(writer->out, ")");
}

static void write_loop(Writer *writer, const Node *loop) {
    unsigned number = ++writer->loops;
    bool has_fuel = loop->form != FUEL_NONE, tests_last = loop->kind == NODE_DO;
    const Node *body = loop->kids[loop->kid_count - 1];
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
    (has_fuel ? write_operand : write_expression)(writer, loop->kids[0]);
    text_add(writer->out, tests_last ? ");\n" : has_fuel ? ";)" : ")");
    if (!tests_last)
        write_body(writer, body);
}

static void write_switch(Writer *writer, const Node *node) {
    text_add(writer->out, "switch (");
    write_expression(writer, node->kids[0]);
    text_add(writer->out, ") {\n");
    for (size_t i = 1; i < node->kid_count; i++) {
        begin_line(writer, "");
        if (i + 1 < node->kid_count)
            text_printf(writer->out, "case %zu:", i - 1);
        else
            text_add(writer->out, "default:");
        write_body(writer, node->kids[i]);
    }
    begin_line(writer, "}\n");
}

static void write_labelled(Writer *writer, const Node *node) {
    unsigned outer = writer->label;
    writer->label = ++writer->labels;
    text_add(writer->out, "{\n");
    write_statements(writer, node->kids[0]);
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

static void write_collective(Writer *writer, const Node *node) {
    static const char *const names[] = {
        "reduce_", "scan_inclusive_", "scan_exclusive_", "broadcast", "broadcast", "any", "all"};
    const Launch *launch = &writer->program->launch;
    bool broadcasts = node->form == COLLECTIVE_FIRST || node->form == COLLECTIVE_LAST;
    /* A vote may give any value but 0 for true. */
    text_printf(writer->out, "%swork_group_%s%s(", node->form >= COLLECTIVE_ANY ? "!!" : "",
                names[node->form], node->form <= COLLECTIVE_EXCLUSIVE ? combining_name(node->operation) : "");
    write_expression(writer, node->kids[1]);
    for (unsigned i = 0; broadcasts && i < launch->dimensions; i++)
        text_printf(writer->out, ", %u", node->form == COLLECTIVE_LAST ? launch->local[i] - 1 : 0);
    text_add(writer->out, ")");
}

size_t list_shared(const Program *program, unsigned function, unsigned variables[MAX_VARIABLES]) {
    bool used[MAX_VARIABLES];
    program_find_used(program, function, used);
    size_t count = 0;
    for (Space space = SPACE_LOCAL; space <= SPACE_INDEX; space++)
        for (unsigned i = 0; i < program->variable_count; i++)
            if (used[i] && program->variables[i].space == space)
                variables[count++] = i;
    return count;
}

static void write_call(Writer *writer, const Node *call) {
    const Function *function = &writer->program->functions[call->value];
    text_printf(writer->out, "helper%u%s(", (unsigned)call->value, writer->suffix);
    for (unsigned i = 0; i < function->parameter_count; i++) {
        bool is_pointer = writer->program->variables[function->parameters[i]].space == SPACE_POINTER;
        text_printf(writer->out, "%s%s", i ? ", " : "", is_pointer ? "&" : "");
        write_converted(writer, call->kids[i + 1]);
    }
    unsigned shared[MAX_VARIABLES];
    for (size_t i = 0, count = list_shared(writer->program, (unsigned)call->value, shared); i < count; i++) {
        text_add(writer->out, i || function->parameter_count ? ", " : "");
        write_name(writer, shared[i]);
    }
    text_add(writer->out, ")");
}

static void write_simple(Writer *writer, const Node *node) {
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
        text_add(writer->out, node->kid_count ? "return " : "return");
        if (node->kid_count)
            write_converted(writer, node->kids[0]);
        break;
    case NODE_BARRIER:
        text_printf(writer->out, "barrier(%s)", fences[node->form]);
        break;
    case NODE_ATOMIC:
        text_printf(writer->out, "atomic_%s(&",
                    combining_name(writer->program->variables[node->kids[0]->variable].atomic));
        write_expression(writer, node->kids[0]);
        text_add(writer->out, ", ");
        write_expression(writer, node->kids[1]);
        text_add(writer->out, ")");
        break;
    default:
        write_expression(writer, node->kids[0]);
        text_add(writer->out, " = ");
        if (node->kind == NODE_ASSIGN)
            write_converted(writer, node->kids[1]);
        else
            (node->kind == NODE_CALL ? write_call : write_collective)(writer, node);
    }
    text_add(writer->out, ";\n");
}

static void write_statement(Writer *writer, const Node *node) {
    begin_line(writer, "");
    (node->kind == NODE_IF         ? write_if
     : node_is_loop(node)          ? write_loop
     : node->kind == NODE_SWITCH   ? write_switch
     : node->kind == NODE_LABELLED ? write_labelled
                                   : write_simple)(writer, node);
}

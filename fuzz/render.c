#include "fuzz/render.h"

#include <stdlib.h>

#include "fuzz/writer.h"

static void write_helper(Writer *writer, unsigned number) {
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

static void write_indexes(Writer *writer, const bool used[MAX_VARIABLES]) {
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

static void write_kernel(Writer *writer, const char *name) {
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

static void write_preamble(Writer *writer) {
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
static Writer writer_new(const Program *program, const char *suffix) {
    Text scrap = {0};
    Writer writer = {.program = program, .suffix = suffix, .out = &scrap};
    unsigned arguments[MAX_VARIABLES];
    for (size_t i = 0, count = render_arguments(program, arguments); i < count; i++)
        write_name(&writer, arguments[i]);
    free(scrap.bytes);
    writer.out = NULL;
    return writer;
}

void render_program(Text *out, const Program *program, const char *suffix) {
    Writer writer = writer_new(program, suffix);
    writer.out = out;
    write_preamble(&writer);
    bool called[MAX_FUNCTIONS];
    program_find_called(program, KERNEL_FUNCTION, called);
    for (unsigned number = MAX_FUNCTIONS - 1; number > KERNEL_FUNCTION; number--)
        if (called[number])
            write_helper(&writer, number);
    Writer twin = writer;
    write_kernel(&writer, KERNEL_NAME);
    if (program->styles & STYLE_TWIN)
        write_kernel(&twin, "twin");
    litter_render(out, program->litter, suffix);
}

char *render_name(const Program *program, unsigned variable) {
    Text name = {0};
    Writer writer = writer_new(program, "");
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

/* What the parts of rendering share. */
#pragma once

#include "common/util/text.h"
#include "fuzz/program.h"

typedef struct {
    const Program *program;
    const char *suffix; /* of each name at file scope */
    Text *out;
    unsigned numbers[MAX_VARIABLES]; /* from 1, in the order in which variables are first named; else 0 */
    unsigned next_numbers[SPACE_INDEX];
    unsigned depth, loops, labels, label;
} Writer;

void write_type(Writer *writer, ValueType type);
void write_name(Writer *writer, unsigned variable);
/* Without brackets around the whole. */
void write_expression(Writer *writer, const Node *node);
/* With them, unless it binds tighter than any binary operator. */
void write_operand(Writer *writer, const Node *node);
/* Where C converts by itself, as in an assignment: a cast around the whole is left out. */
void write_converted(Writer *writer, const Node *node);

/* Its type and name. */
void write_declarator(Writer *writer, unsigned number, bool as_parameter);
/* One level deeper, without braces. */
void write_statements(Writer *writer, const Node *block);
/* The kernel's variables that a helper takes after its own parameters; for the kernel, all that it has. */
size_t list_shared(const Program *program, unsigned function, unsigned variables[MAX_VARIABLES]);

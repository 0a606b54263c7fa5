/* The ways of making a program smaller. An edit keeps the types right, but not the meaning, and the result
 * may be invalid: the interpreter decides that. */
#pragma once

#include "kernels/fuzzer/language/program.h"

/* A node and its position in the tree. */
typedef struct {
    Program *program;
    unsigned function;
    Node *parent, *node;
    size_t at;
} EditSite;

/* Each changes nothing and gives false where it does not apply. `choice` picks among its forms. */
typedef bool NodeEdit(const EditSite *site, unsigned choice);

NodeEdit edit_remove_statement, edit_remove_variable, edit_unwrap, edit_inline_call, edit_inline_variable,
    edit_observe_early, edit_observe_condition, edit_drop_fuel, edit_drop_argument, edit_plain_variable;
NodeEdit edit_to_literal, edit_to_operand, edit_to_index, edit_smaller_literal;
/* At any vector, for all of the program's. */
NodeEdit edit_to_scalars;

enum { LAUNCH_EDIT_COUNT = 40 };
/* Simplifies the launch or the way of building. Returns false if the numbered edit does not apply. */
bool edit_launch(Program *program, size_t number);
/* Removes the variables that nothing reads, and the writes to every output but one, unless that is 0. */
bool edit_remove_dead(Program *program, unsigned kept_output);

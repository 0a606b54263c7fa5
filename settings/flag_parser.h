/* Reads the command line of gpuvetd, or of one command of gpuvet, by a table of its flags. */
#pragma once

#include "common/format/display.h"
#include "common/util/problem.h"

/* Checks `value` and stores it in `field`. */
typedef bool ValueReader(const char *value, void *field, Problem *problem);

typedef struct {
    const char *name;        /* without its dashes; NULL ends a table */
    const char *placeholder; /* stands for the value in the help; NULL if the flag takes none */
    ValueReader *read;
    size_t offset; /* of the field, in the struct that is filled */
    const char *help;
} Flag;

/* An argument that is not one of the program's. */
typedef struct {
    const char *text;
    const char *guess; /* the name of the flag that was probably meant, or NULL */
    size_t operands_before;
} UnknownArgument;

typedef struct {
    const char *program; /* as in "gpuvet run" */
    const Flag *flags;
    size_t operand_count; /* the values of the first so many flags may stand alone, in that order */
    bool (*refuse)(const char *program, const UnknownArgument *argument, Problem *problem);
    bool repeats_operand; /* the last one may be given many times */
} FlagSyntax;

/* Fills `target`. It stops at --help or -h, and sets `*help`. `arguments` ends with NULL. */
bool flag_parser_read(const FlagSyntax *syntax, char **arguments, void *target, bool *help, Problem *problem);
void flag_parser_add_help(const Flag *flags, Display display, Text *out);

/* The field is a bool. */
ValueReader value_read_presence;
/* The field is a `const char *`, which then points into the arguments. */
ValueReader value_read_borrowed;
/* The field is an int64_t, in nanoseconds. */
ValueReader value_read_duration;

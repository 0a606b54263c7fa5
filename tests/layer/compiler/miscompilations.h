/* Faults of a compiler, planted by changing a program's text. */
#pragma once

#include <stddef.h>

/* Only a program that contains `trigger` is changed, so the others stay in the driver's cache. */
typedef struct {
    const char *name;        /* several rows may share one; NULL ends a table */
    const char *trigger;     /* "" is in every program */
    const char *prefix;      /* goes before the program */
    const char *replacement; /* of each `trigger`, if there is no prefix */
} Miscompilation;

extern const Miscompilation atomic_miscompilations[], collective_miscompilations[],
    conversion_miscompilations[], floating_miscompilations[], indexing_miscompilations[],
    integer_miscompilations[], memory_miscompilations[], targeted_miscompilations[];

/* Returns the changed program, and frees `source`. */
char *source_rewrite(char *source, const Miscompilation *fault);

/* Gives one overload of a built-in another body, which may call the true one. Clang prefers an overload with
 * enable_if to its twin. No macro is involved, so this holds if the driver renames the built-in or the
 * program pastes its name together. */
#define OVERRIDE(type, function, parameters, arguments, ...)                                                 \
    "static __attribute__((overloadable)) " #type " planted_" #function #parameters " { " #__VA_ARGS__       \
    "; }\nstatic __attribute__((overloadable, enable_if(1, \"\"))) " #type " " #function #parameters         \
    " { return planted_" #function #arguments "; }\n"

/* The same for the commonest signatures. The parameters are a, b and c. */
#define UNARY(type, function, from, value) OVERRIDE(type, function, (from a), (a), return (value))
#define BINARY(type, function, value) OVERRIDE(type, function, (type a, type b), (a, b), return (value))
#define TERNARY(type, function, value)                                                                       \
    OVERRIDE(type, function, (type a, type b, type c), (a, b, c), return (value))

/* For a built-in that is not overloaded. A driver's own headers may have made it a macro. */
#define WRAP(type, function, parameters, value)                                                              \
    "static " #type " planted_" #function #parameters " { return " #value "; }\n#undef " #function           \
    "\n#define " #function " planted_" #function "\n"

#define IF_DEFINED(macro, text) "#ifdef " #macro "\n" text "#endif\n"

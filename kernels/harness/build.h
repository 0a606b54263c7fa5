/* Builds OpenCL programs. A SourceUnit is the source of one or more variants, with its kernels once it is
 * built. */
#pragma once

#include "kernels/harness/session.h"

typedef struct {
    char *name;
    cl_kernel handle; /* NULL if it could not be created */
    cl_int code;
} Kernel;

typedef struct {
    char *text, *options;
    char *standalone; /* the text as a whole program */
    /* Set by the build: */
    ClError cl_error;
    char *log;
    Kernel *kernels;
    size_t kernel_count;
    bool shared; /* it was built in one program with others */
    uint64_t group_limit;
    int64_t build_ns; /* its share of the build */
} SourceUnit;

/* Takes ownership of `text`. */
SourceUnit *unit_new(char *text, const char *options);
void unit_free(SourceUnit *unit);
/* Returns NULL, and sets `cl_error`, if the unit lacks that kernel. */
cl_kernel unit_kernel(const SourceUnit *unit, const char *name, ClError *cl_error);

/* Builds units with the same options as one program. If that fails, each is built alone, so that only
 * a unit that fails by itself is blamed. */
void build_units(const Session *session, SourceUnit *const *units, size_t count);

/* How a case's program is built. A macro among the build options selects the method, so that it goes wherever
 * the options go. Each method has a row in kernels/harness/build_methods.c and in report/c_case.c. */
#pragma once

typedef enum {
    BUILD_FROM_SOURCE,
    BUILD_RELOADED, /* from source, and then again from that program's binary */
    /* These compile the source twice, with PART defined as 1 and as 2, and link the two. */
    BUILD_LINKED,
    BUILD_LINKED_LIBRARY,  /* the second part becomes a library first */
    BUILD_LINKED_HEADER,   /* each part includes the source as an embedded header */
    BUILD_LINKED_RELOADED, /* each part is loaded from its binary first */
    BUILD_SPIRV,           /* from the words on the source's lines that start with SPIRV_MARK and a name */
    BUILD_METHOD_COUNT,
} BuildMethod;

#define SPIRV_MARK "#pragma spirv "

/* For Variant.options. */
const char *build_method_option(BuildMethod method);
BuildMethod build_method_of(const char *options);

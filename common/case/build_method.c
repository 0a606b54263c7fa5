#include "common/case/build_method.h"

#include <string.h>

static const char *const method_options[BUILD_METHOD_COUNT] = {"",
                                                               "-DGPUVET_FROM_BINARY",
                                                               "-DGPUVET_LINK_OBJECTS",
                                                               "-DGPUVET_LINK_LIBRARY",
                                                               "-DGPUVET_LINK_WITH_HEADER",
                                                               "-DGPUVET_LINK_BINARIES",
                                                               "-DGPUVET_FROM_SPIRV"};

const char *build_method_option(BuildMethod method) {
    return method_options[method];
}

BuildMethod build_method_of(const char *options) {
    BuildMethod method = BUILD_METHOD_COUNT - 1;
    while (!strstr(options, method_options[method]))
        method--;
    return method;
}

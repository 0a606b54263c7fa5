#include "common/util/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory) {
        fputs("gpuvet: out of host memory\n", stderr);
        abort();
    }
    return memory;
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xmalloc(size_t size) {
    return checked(malloc(size ? size : 1));
}

void *xreallocarray(void *old, size_t count, size_t size) {
    return checked(reallocarray(old, count ? count : 1, size));
}

char *xstrdup(const char *text) {
    return text ? checked(strdup(text)) : NULL;
}

char *xvasprintf(const char *format, va_list arguments) {
    char *text;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

void *xgrow(void *array, size_t count, size_t size) {
    char *grown = xreallocarray(array, count + 1, size);
    memset(grown + count * size, 0, size);
    return grown;
}

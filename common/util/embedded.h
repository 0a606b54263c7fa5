/* Files compiled into a program by scripts/embed. */
#pragma once

#include <stddef.h>

/* A table of these ends with a NULL name. `bytes` ends with a NUL that `size` does not count. */
typedef struct {
    const char *name, *bytes;
    size_t size;
} EmbeddedFile;

/* NULL if the table has no such file. */
const EmbeddedFile *embedded_find(const EmbeddedFile *table, const char *name);

/* Reads an INI file with inih. It must be UTF-8, and may have any line ending, a BOM, any letter case and
 * quotes. */
#pragma once

#include <stddef.h>

#include "common/util/problem.h"

enum { INI_FILE_MAX_BYTES = 1024 * 1024, INI_FILE_MAX_NAME = 48 };

typedef struct {
    const char *section; /* lower case; "" before the first */
    const char *key;     /* lower case, with '_' for '-'; NULL for the section's own header */
    const char *value;   /* without quotes or a trailing comment */
    int line;
    bool lost_word; /* the trailing comment began like "#alerts", so it may have been meant for the value */
} IniEntry;

/* False, with the problem set, ends the reading. The file and line are added to the problem. */
typedef bool IniHandler(const IniEntry *entry, void *context, Problem *problem);

bool ini_file_read(const char *path, IniHandler *handler, void *context, Problem *problem);
/* The same for text in memory; `name` stands for the path in messages. */
bool ini_file_parse(const char *name, const char *bytes, size_t size, IniHandler *handler, void *context,
                    Problem *problem);

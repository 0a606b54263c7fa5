#include "cli/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/log.h"

bool output_file_check(const char *path, Problem *problem) {
    FILE *file = path ? fopen(path, "ae") : NULL;
    return !path || (file && fclose(file) == 0) ||
           problem_set(problem, "cannot write '%s': %s", path, strerror(errno));
}

bool output_file_write(const char *path, char *text) {
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0;
    written = file && fclose(file) == 0 && written;
    if (!written)
        log_error("cannot write '%s': %s", path, strerror(errno));
    free(text);
    return written;
}

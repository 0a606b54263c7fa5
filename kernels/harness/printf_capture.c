#include "kernels/harness/printf_capture.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/util/alloc.h"

enum { MAX_CAPTURED = 1024 * 1024 };

bool printf_capture_open(void) {
    int file = memfd_create("kernel-printf", 0);
    return file >= 0 && fcntl(file, F_SETFL, O_APPEND) == 0 && dup2(file, STDOUT_FILENO) >= 0 &&
           close(file) == 0;
}

char *printf_capture_take(void) {
    fflush(stdout);
    char *text = xcalloc(MAX_CAPTURED + 1, 1);
    ssize_t length = pread(STDOUT_FILENO, text, MAX_CAPTURED, 0);
    for (char *nul = text; length > 0 && (nul = memchr(nul, '\0', (size_t)(text + length - nul)));)
        *nul = '?';
    if (length > 0 && ftruncate(STDOUT_FILENO, 0) < 0)
        perror("gpuvet-worker: cannot empty the captured output");
    return text;
}

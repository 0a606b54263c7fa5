#include "kernels/fuzzer/temp_cache.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/model/protocol.h"
#include "common/util/alloc.h"

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void temp_cache_remove(const char *folder) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static char *make_below(const char *parent, const char *below) {
    if (!parent || *parent != '/')
        return NULL;
    char *holder = xasprintf("%s%s", parent, below), *folder = xasprintf("%s/gpuvet-fuzz-XXXXXX", holder);
    mkdir(holder, 0700);
    free(holder);
    if (mkdtemp(folder))
        return folder;
    free(folder);
    return NULL;
}

/* A worker is ended with SIGKILL, so another process has to tidy up: one outside its group, which waits for
 * the end of a pipe. */
static void remove_afterwards(const char *folder) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return;
    if (fork() == 0) {
        setsid();
        for (int descriptor = 0; descriptor <= PROTOCOL_FD; descriptor++)
            close(descriptor);
        close(ends[1]);
        char byte;
        if (read(ends[0], &byte, 1) == 0)
            temp_cache_remove(folder);
        _exit(EXIT_SUCCESS);
    }
    close(ends[0]);
}

char *temp_cache_open(void) {
    /* PoCL runs code from its cache, which /tmp often forbids. */
    char *folder = make_below(getenv("POCL_CACHE_DIR"), "");
    folder = folder ? folder : make_below(getenv("XDG_CACHE_HOME"), "");
    folder = folder ? folder : make_below(getenv("HOME"), "/.cache");
    folder = folder ? folder : make_below(getenv("TMPDIR"), "");
    folder = folder ? folder : make_below("/tmp", "");
    if (folder)
        remove_afterwards(folder);
    return folder;
}

void temp_cache_use(const char *folder) {
    const char *const settings[][2] = {
        {"XDG_CACHE_HOME", folder},    {"POCL_CACHE_DIR", folder}, {"CUDA_CACHE_DISABLE", "1"},
        {"NEO_CACHE_PERSISTENT", "0"}, {"AMD_COMGR_CACHE", "0"},   {"MESA_SHADER_CACHE_DISABLE", "true"},
    };
    mkdir(folder, 0700);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], 1);
}

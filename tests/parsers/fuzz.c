#include "tests/parsers/fuzz.h"

#include <ctype.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

char *fuzz_string(const uint8_t *data, size_t size) {
    char *string = xcalloc(size + 1, 1);
    if (size)
        memcpy(string, data, size);
    /* Exactly as long as its text, so that ASan sees a read past the end. */
    return xreallocarray(string, strlen(string) + 1, 1);
}

bool fuzz_is_clean(const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if ((*at < 0x20 && *at != '\n' && *at != '\t') || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0))
            return false;
    json_t *string = json_string(text);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

bool fuzz_is_message(const Problem *problem) {
    return *problem->text && !strchr(problem->text, '\n') && fuzz_is_clean(problem->text);
}

char *fuzz_upper_case(const char *text) {
    char *copy = xstrdup(text);
    for (char *at = copy; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}

static char folder[] = "/tmp/gpuvet-fuzz-XXXXXX";
static char *path;

static void remove_file(void) {
    unlink(path);
    rmdir(folder);
    free(path);
}

const char *fuzz_write_file(const char *name, const uint8_t *data, size_t size) {
    static int file;
    if (!path) {
        REQUIRE(mkdtemp(folder));
        path = xasprintf("%s/%s", folder, name);
        file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        atexit(remove_file);
    }
    REQUIRE(pwrite(file, data, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    return folder;
}

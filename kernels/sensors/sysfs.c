#include "kernels/sensors/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/paths.h"

enum { MAX_TEXT = 4096 };

static PRINTF_LIKE(1, 0) TextList find(const char *format, va_list arguments) {
    char *root = paths_sysfs(""), *relative = xvasprintf(format, arguments);
    Text pattern = {0};
    for (const char *at = root; *at; at++)
        text_printf(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    text_add(&pattern, relative);
    TextList paths = {0};
    glob_t found = {0};
    if (glob(pattern.bytes, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            text_list_add(&paths, found.gl_pathv[i] + strnlen(found.gl_pathv[i], strlen(root)));
    globfree(&found);
    free(pattern.bytes);
    free(relative);
    free(root);
    return paths;
}

static PRINTF_LIKE(1, 0) char *read_text(const char *format, va_list arguments) {
    TextList paths = find(format, arguments);
    char *text = xcalloc(MAX_TEXT + 1, 1), *path = paths.count ? paths_sysfs(paths.items[0]) : NULL;
    int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file >= 0) {
        if (read(file, text, MAX_TEXT) < 0)
            *text = '\0';
        close(file);
    }
    free(path);
    text_list_clear(&paths);
    return text;
}

static int64_t parse_number(const char *text) {
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return end == text || errno || number < 0 ? UNKNOWN : number;
}

TextList sysfs_find(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    TextList paths = find(format, arguments);
    va_end(arguments);
    return paths;
}

char *sysfs_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = read_text(format, arguments);
    va_end(arguments);
    return text;
}

int64_t sysfs_number(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = read_text(format, arguments);
    va_end(arguments);
    int64_t number = parse_number(text);
    free(text);
    return number;
}

int64_t sysfs_field(const char *text, const char *key) {
    for (const char *at = text; (at = strstr(at, key)); at++)
        if (at == text || at[-1] == '\n')
            return parse_number(at + strlen(key));
    return UNKNOWN;
}

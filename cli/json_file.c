#include "cli/json_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES ((size_t)JSON_FILE_MAX_MIB << 20)

static bool read_bytes(const char *path, Text *bytes, const char *what_to_give, Problem *problem) {
    FILE *file = fopen(path, "re");
    char block[65536];
    for (size_t size; file && bytes->length <= MAX_BYTES && (size = fread(block, 1, sizeof block, file));)
        text_append(bytes, block, size);
    int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return problem_set(problem, "%s; check its path and permissions", strerror(error));
    if (bytes->length > MAX_BYTES)
        return problem_set(problem, "it is larger than %d MiB; check that it is the right file",
                           JSON_FILE_MAX_MIB);
    return bytes->length || problem_set(problem, "it is empty; %s", what_to_give);
}

static json_t *parse(const Text *bytes, const char *what_to_give, Problem *problem) {
    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(bytes->bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    json_error_t error;
    json_t *json = json_loadb(bytes->bytes + skipped, bytes->length - skipped, 0, &error);
    if (!json && (json_error_code(&error) == json_error_invalid_utf8 || strlen(bytes->bytes) < bytes->length))
        problem_set(problem, "it is not UTF-8; save it as UTF-8, or convert it with iconv");
    else if (!json)
        problem_set(problem, "line %d is not JSON (%s); %s", error.line, error.text, what_to_give);
    return json;
}

json_t *json_file_read(const char *path, const char *what_to_give, Problem *problem) {
    Text bytes = {0};
    text_add(&bytes, "");
    json_t *json =
        read_bytes(path, &bytes, what_to_give, problem) ? parse(&bytes, what_to_give, problem) : NULL;
    free(bytes.bytes);
    return json;
}

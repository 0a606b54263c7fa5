#include "settings/token.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RANDOM_BYTES = 32, LARGEST_FILE = 4096 };

#define BOM "\xef\xbb\xbf"

static bool is_one_word(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)bytes[i] <= ' ' || (uint8_t)bytes[i] > '~')
            return false;
    return true;
}

char *token_parse(const char *origin, const char *bytes, size_t size, Problem *problem) {
    const char *end = bytes + size;
    if (size >= strlen(BOM) && memcmp(bytes, BOM, strlen(BOM)) == 0)
        bytes += strlen(BOM);
    while (bytes < end && isspace((uint8_t)*bytes))
        bytes++;
    while (bytes < end && isspace((uint8_t)end[-1]))
        end--;
    size = (size_t)(end - bytes);
    const char *flaw = !size                       ? "is empty"
                       : size > TOKEN_MAX_LENGTH   ? "is too long"
                       : !is_one_word(bytes, size) ? "is not one word of ASCII"
                       : size < TOKEN_MIN_LENGTH   ? "is too short"
                                                   : NULL;
    if (memchr(bytes, '\0', size)) {
        problem_set(problem, "%s is not UTF-8; save it as UTF-8, or convert it with iconv", origin);
        return NULL;
    }
    if (!flaw)
        return xasprintf("%.*s", (int)size, bytes);
    problem_set(problem, "the token in %s %s; it needs %d to %d printable characters without spaces", origin,
                flaw, TOKEN_MIN_LENGTH, TOKEN_MAX_LENGTH);
    return NULL;
}

char *token_load(const char *path, Problem *problem) {
    char bytes[LARGEST_FILE], *token = NULL;
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (!file || ferror(file))
        problem_set(problem, "cannot read the token file %s: %s; %s", path, strerror(errno),
                    errno == EACCES ? "use sudo, or join the file's group" : "check its path");
    else if (size == sizeof bytes)
        problem_set(problem, "%s is too large for a token file; check its path", path);
    else
        token = token_parse(path, bytes, size, problem);
    if (file)
        fclose(file);
    return token;
}

static bool write_random_token(int file) {
    uint8_t random[RANDOM_BYTES];
    char hex[2 * RANDOM_BYTES + 1];
    if (getentropy(random, sizeof random) < 0)
        return false;
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(&hex[2 * i], sizeof "ff", "%02x", random[i]);
    return dprintf(file, "%s\n", hex) == (int)sizeof hex && fchmod(file, 0640) == 0 && fsync(file) == 0;
}

/* Unlike a rename, a link keeps a token that someone else has just put there. Some file systems have none. */
static bool publish(const char *draft, const char *path) {
    return link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0;
}

static bool refuse_creation(const char *path, Problem *problem) {
    return problem_set(problem,
                       "cannot create the token file %s: %s; let this user write to its folder, or choose "
                       "another token_file",
                       path, strerror(errno));
}

static bool create(const char *path, Problem *problem) {
    char *draft = xasprintf("%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    bool created = file >= 0 && write_random_token(file) && publish(draft, path);
    if (!created)
        refuse_creation(path, problem);
    if (file >= 0) {
        close(file);
        unlink(draft);
    }
    free(draft);
    return created;
}

char *token_load_or_create(const char *path, Problem *problem) {
    bool absent = access(path, F_OK) < 0 && errno == ENOENT;
    return absent && !create(path, problem) ? NULL : token_load(path, problem);
}

static bool check_creation(const char *path, const char *state_dir, Problem *problem) {
    char *copy = xstrdup(path);
    const char *folder = dirname(copy);
    size_t length = strlen(folder);
    bool is_made_first =
        strncmp(state_dir, folder, length) == 0 && (!state_dir[length] || state_dir[length] == '/');
    bool possible =
        access(folder, W_OK) == 0 || (errno == ENOENT && is_made_first) || refuse_creation(path, problem);
    free(copy);
    return possible;
}

bool token_check_file(const char *token_file, const char *state_dir, Problem *problem) {
    char *path = token_file ? xstrdup(token_file) : xasprintf("%s/token", state_dir), *token = NULL;
    bool valid;
    /* Any user may check a configuration, though the service's own token is not for all to read. */
    if (!token_file && access(path, R_OK) < 0)
        valid = true;
    else if (access(path, F_OK) < 0 && errno == ENOENT)
        valid = check_creation(path, state_dir, problem);
    else
        valid = (token = token_load(path, problem)) != NULL;
    free(token);
    free(path);
    return valid;
}

bool token_matches(const char *token, const char *offered, size_t offered_length) {
    size_t length = strlen(token);
    /* Volatile, so that the compiler cannot leave the loop at the first difference. */
    volatile size_t difference = length ^ offered_length;
    for (size_t i = 0; length && i < offered_length; i++)
        difference |= (uint8_t)(token[i % length] ^ offered[i]);
    return length && !difference;
}

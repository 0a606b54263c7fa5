#include "settings/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/text.h"

/* inih cuts long lines short, joins indented ones and takes " ;" for a comment even in quotes, all in
 * silence. So it is fed each line trimmed and without its value, which waits here. */
typedef struct {
    char *rest;
    const char *value;
    int line;
    bool failed;
    IniHandler *handler;
    void *context;
    Problem *problem;
} Reader;

static bool starts_comment(const char *at) {
    return *at == ';' || *at == '#';
}

static const char *unquote(char *value, Problem *problem) {
    /* A word processor's quotes would become part of a name or a path, which would then match nothing. */
    if (strncmp(value, "“", strlen("“")) == 0 || strncmp(value, "‘", strlen("‘")) == 0) {
        problem_set(problem, "the value starts with a curly quote; use straight ones, or none");
        return NULL;
    }
    if (*value == '"' || *value == '\'') {
        char *close = strchr(value + 1, *value);
        const char *after = close ? close + 1 + strspn(close + 1, " \t") : NULL;
        if (!after || (*after && !starts_comment(after))) {
            problem_set(problem, "a value that starts with a quote must end with the same quote");
            return NULL;
        }
        *close = '\0';
        return value + 1;
    }
    /* "bug #12" is no comment. */
    for (char *at = value; *at; at++)
        if (starts_comment(at) && (at == value || isblank((unsigned char)at[-1])) &&
            !(*at == '#' && isdigit((unsigned char)at[1]))) {
            *at = '\0';
            break;
        }
    return text_trim(value);
}

static bool copy_name(char *name, Problem *problem, char *out, size_t size, const char *before,
                      const char *after) {
    name = text_trim(name);
    if (!*name || strlen(name) > INI_FILE_MAX_NAME || strpbrk(name, ";#"))
        return problem_set(problem, "'%.60s' is no name; a name has 1 to %d characters and no ';' or '#'",
                           name, INI_FILE_MAX_NAME);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' && !*before ? '_' : tolower((unsigned char)*at));
    snprintf(out, size, "%s%s%s", before, name, after);
    return true;
}

static bool prepare_header(Reader *reader, char *line, char *out, size_t size) {
    char *close = strchr(line, ']');
    const char *after = close ? text_trim(close + 1) : NULL;
    if (!after || (*after && !starts_comment(after)))
        return problem_set(reader->problem, "a section's header must read [name], alone on its line");
    *close = '\0';
    if (!copy_name(line + 1, reader->problem, out, size, "[", "]"))
        return false;
    /* inih is silent about a section with no keys, and about one that is opened twice. */
    IniEntry header = {.section = text_trim(line + 1), .line = reader->line};
    return reader->handler(&header, reader->context, reader->problem);
}

static bool prepare_line(Reader *reader, char *line, char *out, size_t size) {
    *out = '\0';
    if (!*line || starts_comment(line))
        return true;
    if (*line == '[')
        return prepare_header(reader, line, out, size);
    char *separator = strpbrk(line, "=:");
    if (!separator)
        return problem_set(reader->problem, "'%.60s' is neither 'key = value' nor '[section]'", line);
    *separator = '\0';
    reader->value = unquote(text_trim(separator + 1), reader->problem);
    return reader->value && copy_name(line, reader->problem, out, size, "", "=");
}

/* Text copied from a web page has no-break spaces, which look like spaces and would match nothing. */
static char *plain_spaces(char *line) {
    for (char *at = line; (at = strstr(at, "\xc2\xa0"));) {
        *at++ = ' ';
        memmove(at, at + 1, strlen(at));
    }
    return line;
}

/* Files that were joined with cat have a byte order mark where each began. */
static char *trim_line(char *line) {
    static const char mark[] = "\xef\xbb\xbf";
    line = text_trim(plain_spaces(line));
    while (strncmp(line, mark, strlen(mark)) == 0)
        line = text_trim(line + strlen(mark));
    return line;
}

static char *next_line(char *out, int size, void *stream) {
    Reader *reader = stream;
    if (reader->failed || !*reader->rest)
        return NULL;
    char *line = reader->rest, *end = line + strcspn(line, "\r\n");
    reader->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    reader->line++;
    reader->failed = !prepare_line(reader, trim_line(line), out, (size_t)size);
    return reader->failed ? NULL : out;
}

static int take_entry(void *user, const char *section, const char *key, const char *cut_value) {
    (void)cut_value;
    Reader *reader = user;
    IniEntry entry = {.section = section, .key = key, .value = reader->value, .line = reader->line};
    reader->failed = !reader->handler(&entry, reader->context, reader->problem);
    return !reader->failed;
}

static int line_of(const char *bytes, const char *place) {
    int line = 1;
    for (const char *at = bytes; at < place; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

bool ini_file_parse(const char *name, const char *bytes, size_t size, IniHandler *handler, void *context,
                    Problem *problem) {
    const char *nul = memchr(bytes, '\0', size);
    if (nul)
        return problem_set(problem, "%s:%d: the file holds NUL bytes, as UTF-16 does; save it as UTF-8", name,
                           line_of(bytes, nul));
    char *copy = xasprintf("%.*s", (int)size, bytes);
    Reader reader = {.rest = copy, .handler = handler, .context = context, .problem = problem};
    int bad_line = ini_parse_stream(next_line, &reader, take_entry, &reader);
    free(copy);
    if (reader.failed)
        return problem_set(problem, "%s:%d: %s", name, reader.line, problem->text);
    return !bad_line || problem_set(problem, "%s:%d: expected 'key = value' or '[section]'", name, bad_line);
}

bool ini_file_read(const char *path, IniHandler *handler, void *context, Problem *problem) {
    FILE *file = fopen(path, "re");
    if (!file)
        return problem_set(problem, "cannot read %s: %s; check its path and permissions", path,
                           strerror(errno));
    char *bytes = xmalloc(INI_FILE_MAX_BYTES + 1);
    size_t size = fread(bytes, 1, INI_FILE_MAX_BYTES + 1, file);
    bool parsed;
    if (ferror(file))
        parsed = problem_set(problem, "cannot read %s: %s; name a regular file", path, strerror(errno));
    else if (size > INI_FILE_MAX_BYTES)
        parsed = problem_set(problem, "%s is larger than 1 MiB; check that it is the right file", path);
    else
        parsed = ini_file_parse(path, bytes, size, handler, context, problem);
    free(bytes);
    fclose(file);
    return parsed;
}

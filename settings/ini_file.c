#include "settings/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/json.h"

#define NOT_UTF8 "the file is not UTF-8; save it as UTF-8, or convert it with iconv"

typedef struct {
    char *rest, *line; /* of a copy of the file */
    int line_number;
    const char *section;
    bool awaits_entry; /* inih has been given a line that should hold one */
    bool failed;
    IniHandler *handler;
    void *context;
    Problem *problem;
} IniReader;

static bool starts_comment(const char *at) {
    return *at == ';' || *at == '#';
}

static const char *unquote(char *value, bool *lost_word, Problem *problem) {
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
            *lost_word = at[1] && !isblank((unsigned char)at[1]);
            *at = '\0';
            break;
        }
    return text_trim(value);
}

/* Trims the name and makes it lower case, in place. NULL if it is no name. */
static char *normalise_name(char *name, Problem *problem) {
    name = text_trim(name);
    if (!*name || strlen(name) > INI_FILE_MAX_NAME || strpbrk(name, ";#")) {
        problem_set(problem, "'%.60s' is no name; a name has 1 to %d characters and no ';' or '#'", name,
                    INI_FILE_MAX_NAME);
        return NULL;
    }
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return name;
}

static int on_entry(void *user, const char *section, const char *raw_key, const char *raw_value) {
    (void)section;
    IniReader *reader = user;
    char *key = xstrdup(raw_key), *value = xstrdup(raw_value);
    for (char *dash = key; (dash = strchr(dash, '-'));)
        *dash = '_';
    IniEntry entry = {.section = reader->section, .line = reader->line_number};
    entry.value = unquote(value, &entry.lost_word, reader->problem);
    entry.key = entry.value ? normalise_name(key, reader->problem) : NULL;
    reader->failed = !entry.key || !reader->handler(&entry, reader->context, reader->problem);
    reader->awaits_entry = false;
    free(key);
    free(value);
    return !reader->failed;
}

/* inih does not report a section that has no keys or is opened twice, and ignores what follows the ']'. */
static bool open_section(IniReader *reader) {
    char *close = strchr(reader->line, ']');
    const char *after = close ? text_trim(close + 1) : NULL;
    if (!after || (*after && !starts_comment(after)))
        return problem_set(reader->problem, "a section's header must read [name], alone on its line");
    *close = '\0';
    reader->section = normalise_name(reader->line + 1, reader->problem);
    return reader->section && reader->handler(&(IniEntry){reader->section, .line = reader->line_number},
                                              reader->context, reader->problem);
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

static bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    bool valid = string;
    json_decref(string);
    return valid;
}

/* inih's fgets. It counts lines, takes any line ending, and ends the file at the first wrong line. */
static char *next_line(char *out, int size, void *stream) {
    IniReader *reader = stream;
    if (reader->failed || reader->awaits_entry || !*reader->rest)
        return NULL;
    char *start = reader->rest, *end = start + strcspn(start, "\r\n");
    reader->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    reader->line_number++;
    const char *line = reader->line = trim_line(start);
    reader->awaits_entry = *line && *line != '[' && !starts_comment(line);
    if (!is_utf8(line))
        reader->failed = !problem_set(reader->problem, NOT_UTF8);
    else if (*line == '[')
        reader->failed = !open_section(reader);
    else if (snprintf(out, (size_t)size, "%s", line) >= size && reader->awaits_entry)
        reader->failed = !problem_set(
            reader->problem, "this build of inih reads only %d bytes of a line; shorten it", size - 1);
    if (!reader->awaits_entry)
        *out = '\0';
    return reader->failed ? NULL : out;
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
        return problem_set(problem, "%s:%d: " NOT_UTF8 " (it holds NUL bytes, as UTF-16 does)", name,
                           line_of(bytes, nul));
#ifdef HAVE_INIH_SWITCHES
    /* Lines of any length, and ';' within quotes. */
    ini_use_stack = ini_allow_inline_comments = false;
    ini_max_line = ini_initial_alloc = (int)size + INI_MAX_LINE;
#endif
    char *copy = xasprintf("%.*s", (int)size, bytes);
    IniReader reader = {
        .rest = copy, .section = "", .handler = handler, .context = context, .problem = problem};
    bool valid = ini_parse_stream(next_line, &reader, on_entry, &reader) == 0 && !reader.failed;
    if (!valid && !reader.failed)
        problem_set(problem, "'%.60s' is neither 'key = value' nor '[section]'",
                    reader.line ? reader.line : "");
    free(copy);
    return valid || problem_set(problem, "%s:%d: %s", name, reader.line_number, problem->text);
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

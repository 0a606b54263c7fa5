#include "common/case/check_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define OPENING "/*!"
#define CLOSING "!*/"
/* What a test's name leaves free for a number such as " (1024)". */
enum { NUMBER_ROOM = 7, MAX_REGEX = 200, MAX_REGEX_PLUSES = 4, MAX_TEXT = 4096 };

typedef struct {
    CheckFile *file;
    FileTest defaults, *test; /* `test` is `defaults` in [config], and NULL before that */
    int line;                 /* of the statement that is being read, or of the wrong one */
    Problem *problem;
} Parser;

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static void replace(char **field, const char *value) {
    free(*field);
    *field = xstrdup(value);
}

static bool read_regex(const char *value, char **field, Problem *problem) {
    /* regcomp copies what a count or a '+' repeats, so nested ones can take gigabytes. */
    size_t pluses = 0;
    for (const char *at = value; *at; at++)
        pluses += *at == '+';
    if (strlen(value) > MAX_REGEX || pluses > MAX_REGEX_PLUSES || strchr(value, '{'))
        return problem_set(problem, "a regular expression may have %d bytes, %d of them '+', and no '{'",
                           MAX_REGEX, MAX_REGEX_PLUSES);
    regex_t compiled;
    if (regcomp(&compiled, value, REG_EXTENDED | REG_NOSUB) != 0)
        return problem_set(problem, "'%s' is no extended regular expression", value);
    regfree(&compiled);
    replace(field, value);
    return true;
}

bool check_file_regex_matches(const char *regex, const char *text) {
    regex_t compiled;
    if (!regex || regcomp(&compiled, regex, REG_EXTENDED | REG_NOSUB) != 0)
        return !regex;
    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

static bool read_version(const char *value, unsigned *version, Problem *problem) {
    uint64_t number;
    if (!check_file_read_count(value, &number, problem) || number < 10 || number > 99)
        return problem_set(problem, "write OpenCL C 1.2 as 12, not as '%.40s'", value);
    *version = (unsigned)number;
    return true;
}

static void add_abilities(CheckFile *file, const char *prefix, const char *value) {
    TextList names = {0};
    text_list_split(&names, value, " \t,");
    for (size_t i = 0; i < names.count; i++)
        *APPEND(file->abilities.items, file->abilities.count) = xasprintf("%s%s", prefix, names.items[i]);
    text_list_clear(&names);
}

static bool set_config(CheckFile *file, const char *key, const char *value, Problem *problem) {
    bool flag = false;
    if (text_equal(key, "name"))
        replace(&file->name, value);
    else if (text_equal(key, "build_options"))
        replace(&file->options, value);
    else if (text_equal(key, "require_device_extensions") || text_equal(key, "require_device_features"))
        add_abilities(file, "", value);
    else if (text_equal(key, "require_platform_extensions"))
        add_abilities(file, PLATFORM_ABILITY, value);
    else if (text_equal(key, "clc_version_min"))
        return read_version(value, &file->version_min, problem);
    else if (text_equal(key, "clc_version_max"))
        return read_version(value, &file->version_max, problem);
    else if (text_equal(key, "platform_regex"))
        return read_regex(value, &file->platform_regex, problem);
    else if (text_equal(key, "device_regex"))
        return read_regex(value, &file->device_regex, problem);
    else if (text_equal(key, "expect_build_fail"))
        return check_file_read_flag(value, &file->expects_refusal, problem);
    else if (!text_equal(key, "need_image_support"))
        return problem_set(problem, "[config] has no such key%s",
                           strncmp(key, "arg_", 4) == 0 ? "; put a line [test] before it" : "");
    else if (!check_file_read_flag(value, &flag, problem))
        return false;
    if (flag)
        text_list_add(&file->abilities, "__opencl_c_images");
    return true;
}

/* Sizes that are left out are 0. */
static bool read_sizes(const char *value, uint64_t sizes[3], Problem *problem) {
    TextList words = {0};
    if (strcasecmp(value, "null") != 0)
        text_list_split(&words, value, " \t");
    memset(sizes, 0, 3 * sizeof *sizes);
    bool valid = words.count <= 3 || problem_set(problem, "give at most three numbers");
    for (size_t d = 0; valid && d < words.count; d++)
        valid = check_file_read_count(words.items[d], &sizes[d], problem);
    text_list_clear(&words);
    return valid;
}

static bool read_dimensions(const char *value, Range *range, Problem *problem) {
    uint64_t count;
    if (!check_file_read_count(value, &count, problem) || count < 1 || count > 3)
        return problem_set(problem, "write 1, 2 or 3, not '%.40s'", value);
    range->dimensions = (unsigned)count;
    return true;
}

static bool set_key(Parser *parser, const char *key, char *value) {
    FileTest *test = parser->test;
    Problem *problem = parser->problem;
    bool is_argument = text_equal(key, "arg_in") || text_equal(key, "arg_out");
    if (!test)
        return problem_set(problem, "put a line [config] before it");
    if (!*value)
        return problem_set(problem, "the value is missing");
    if (!is_argument && strlen(value) > MAX_TEXT)
        return problem_set(problem, "the value may have at most %d bytes", MAX_TEXT);
    if (text_equal(key, "dimensions"))
        return read_dimensions(value, &test->range, problem);
    if (text_equal(key, "global_size"))
        return read_sizes(value, test->range.global, problem);
    if (text_equal(key, "local_size"))
        return read_sizes(value, test->range.local, problem);
    if (text_equal(key, "global_offset"))
        return read_sizes(value, test->range.offset, problem);
    if (text_equal(key, "expect_test_fail"))
        return check_file_read_flag(value, &test->expects_mismatch, problem);
    if (text_equal(key, "kernel_name")) {
        replace(&test->kernel, strcasecmp(value, "null") == 0 ? NULL : value);
        const char *at = value;
        while (is_in_word(*at))
            at++;
        return !*at || problem_set(problem, "'%.60s' is no kernel's name", value);
    }
    if (test == &parser->defaults)
        return set_config(parser->file, key, value, problem);
    if (is_argument)
        return check_file_read_argument(test, value, text_equal(key, "arg_out"), problem);
    if (!text_equal(key, "name"))
        return problem_set(problem,
                           "[test] has no such key; it has name, kernel_name, dimensions, global_size, "
                           "local_size, global_offset, arg_in, arg_out and expect_test_fail");
    text_copy_line(test->name, sizeof test->name - NUMBER_ROOM, value);
    return true;
}

static bool open_section(Parser *parser, const char *name) {
    CheckFile *file = parser->file;
    if (strcasecmp(name, "config") == 0 && !parser->test) {
        parser->test = &parser->defaults;
        return true;
    }
    if (strcasecmp(name, "test") != 0 || !parser->test)
        return problem_set(parser->problem,
                           "[%.40s] cannot come here: [config] is first, and then each [test]", name);
    if (file->expects_refusal)
        return problem_set(parser->problem, "a file with expect_build_fail can have no [test]");
    if (file->test_count == CHECK_FILE_MAX_TESTS)
        return problem_set(parser->problem, "a file may have at most %d tests", CHECK_FILE_MAX_TESTS);
    FileTest *test = parser->test = APPEND(file->tests, file->test_count);
    *test = parser->defaults;
    test->kernel = xstrdup(test->kernel);
    test->line = parser->line;
    return true;
}

static bool read_statement(Parser *parser, char *text) {
    char *last = text + strlen(text) - 1, *colon = strchr(text, ':');
    if (*text == '[' && *last == ']') {
        *last = '\0';
        return open_section(parser, text_trim(text + 1));
    }
    if (!colon)
        return problem_set(parser->problem,
                           "'%.40s' is neither [SECTION] nor KEY: VALUE; a line goes on only after a '\\'",
                           text);
    *colon = '\0';
    char *key = text_trim(text);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return set_key(parser, key, text_trim(colon + 1)) ||
           problem_set(parser->problem, "%.40s: %s", key, parser->problem->text);
}

/* `comment` starts on the parser's line, and is changed in place. */
static bool read_comment(Parser *parser, char *comment) {
    Text statement = {0};
    bool valid = true;
    for (int number = parser->line; valid && comment; number++) {
        char *line = strsep(&comment, "\n");
        line[strcspn(line, "#")] = '\0';
        line = text_trim(line);
        size_t length = strlen(line);
        bool goes_on = length && line[length - 1] == '\\';
        parser->line = statement.length ? parser->line : number;
        line[length - goes_on] = '\0';
        text_add(&statement, text_trim(line));
        text_add(&statement, " ");
        if (goes_on && comment)
            continue;
        char *whole = text_trim(statement.bytes);
        valid = !*whole || read_statement(parser, whole);
        statement.length = 0;
    }
    free(statement.bytes);
    return valid && (parser->test || problem_set(parser->problem, "the comment has no [config] section"));
}

static bool finish_range(const CheckFile *file, Range *range, Problem *problem) {
    bool may_be_ragged = file->version_min >= 20 || (file->options && strstr(file->options, "-cl-std"));
    for (unsigned d = 0; d < range->dimensions; d++) {
        if (!range->global[d] || (range->local[0] && !range->local[d]))
            return problem_set(problem, "this test needs a size from 1 up in each of its %u dimensions",
                               range->dimensions);
        if (range->local[0] && range->global[d] % range->local[d] && !may_be_ragged)
            return problem_set(
                problem, "this test's local size, %" PRIu64 ", does not divide its global size, %" PRIu64,
                range->local[d], range->global[d]);
    }
    for (unsigned d = range->dimensions; d < 3; d++) {
        range->global[d] = range->local[d] = 1;
        range->offset[d] = 0;
    }
    return true;
}

static bool finish_arguments(const FileTest *test, Problem *problem) {
    size_t size = 0;
    for (size_t i = 0; i < test->parameter_count; i++) {
        const FileParameter *parameter = &test->parameters[i];
        if (!parameter->in.contents && !parameter->out.contents)
            return problem_set(problem, "this test gives no argument %zu", i);
        size += MAX(file_argument_size(&parameter->in), file_argument_size(&parameter->out));
    }
    return size <= CHECK_FILE_MAX_TEST_BYTES ||
           problem_set(problem, "this test's arguments take over %d MiB", CHECK_FILE_MAX_TEST_BYTES >> 20);
}

/* Only messages need these names, so a head that macros or attributes make harder to read is passed by. */
static void name_parameters(const CheckFile *file, FileTest *test) {
    char *head = xasprintf(" %s(", test->kernel);
    const char *start = strstr(file->code_after, head), *list = start ? start + strlen(head) : "";
    size_t length = strcspn(list, "()#/[");
    char *text = xasprintf("%.*s", list[length] == ')' ? (int)length : 0, list);
    TextList declarations = {0};
    text_list_split(&declarations, text, ",");
    for (size_t i = 0; i < test->parameter_count; i++) {
        const char *whole = declarations.count == test->parameter_count ? declarations.items[i] : "";
        const char *word = whole + strlen(whole);
        while (word > whole && is_in_word(word[-1]))
            word--;
        char *name = test->parameters[i].name;
        if (word > whole && *word)
            snprintf(name, sizeof test->parameters[i].name, "%s", word);
        else
            snprintf(name, sizeof test->parameters[i].name, "arg%zu", i);
    }
    text_list_clear(&declarations);
    free(text);
    free(head);
}

static bool is_name_taken(const CheckFile *file, const FileTest *test) {
    for (const FileTest *other = file->tests; other < test; other++)
        if (strcasecmp(other->name, test->name) == 0)
            return true;
    return false;
}

static bool finish_test(const CheckFile *file, FileTest *test, Problem *problem) {
    unsigned number = (unsigned)(test - file->tests + 1);
    if (!*test->name && file->test_count > 1)
        snprintf(test->name, sizeof test->name, "test %u", number);
    for (size_t length = strlen(test->name); is_name_taken(file, test); number++)
        snprintf(test->name + length, sizeof test->name - length, " (%u)", number);
    if (!test->kernel)
        return problem_set(problem, "this test has no kernel_name, and neither has [config]");
    name_parameters(file, test);
    return finish_range(file, &test->range, problem) && finish_arguments(test, problem);
}

static int line_of(const char *text, const char *place) {
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static bool refuse_at(Parser *parser, const char *text, const char *place, const char *why) {
    parser->line = line_of(text, place);
    return problem_set(parser->problem, "%s", why);
}

/* Without the comment, a file is only built. A slip in its marks must not turn the tests off unseen. */
static bool read_plain_source(Parser *parser, const char *text) {
    const char *section = strcasestr(text, "[config]");
    for (const char *at = text; !section && (at = strcasestr(at, "[test]")); at++)
        section = at == text || isspace((unsigned char)at[-1]) ? at : NULL;
    parser->file->code_before = xstrdup("");
    parser->file->code_after = xstrdup(text);
    if (section)
        return refuse_at(parser, text, section,
                         "the sections must be in a comment from " OPENING " to " CLOSING);
    return text[strspn(text, " \t\n")] || problem_set(parser->problem, "the file is empty");
}

static bool read_text(Parser *parser, char *text) {
    CheckFile *file = parser->file;
    char *end = strstr(text, CLOSING), *start = NULL;
    /* Doxygen's comments start in the same way. */
    for (char *at = text; end && (at = strstr(at, OPENING)) && at + strlen(OPENING) <= end; at++)
        start = at;
    if (!start)
        return read_plain_source(parser, text);
    const char *second = strstr(end + 1, CLOSING);
    if (second)
        return refuse_at(parser, text, second,
                         "a second comment ends with " CLOSING "; put all the sections in one");
    file->code_before = xasprintf("%.*s", (int)(start - text), text);
    file->code_after = xstrdup(end + strlen(CLOSING));
    file->line_after = line_of(text, end);
    parser->line = line_of(text, start);
    *end = '\0';
    bool valid = read_comment(parser, start + strlen(OPENING));
    if (valid && file->version_max && file->version_max < file->version_min)
        return problem_set(parser->problem, "clc_version_max is lower than clc_version_min");
    for (size_t i = 0; valid && i < file->test_count; i++) {
        parser->line = file->tests[i].line;
        valid = finish_test(file, &file->tests[i], parser->problem);
    }
    return valid;
}

/* Without a byte order mark, and with a newline for each CRLF or CR. */
static char *normalise(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    char *copy = xstrdup(strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text), *to = copy;
    for (const char *at = copy; *at; at++)
        if (*at != '\r')
            *to++ = *at;
        else if (at[1] != '\n')
            *to++ = '\n';
    *to = '\0';
    return copy;
}

CheckFile *check_file_parse(const char *path, const char *text, Problem *problem) {
    CheckFile *file = xmalloc(sizeof *file);
    *file = (CheckFile){.version_min = 10, .line_after = 1};
    Parser parser = {.file = file, .defaults.range = range_1d(1, 1), .line = 1, .problem = problem};
    char *copy = normalise(text);
    bool valid = read_text(&parser, copy);
    free(copy);
    free(parser.defaults.kernel);
    if (valid)
        return file;
    problem_set(problem, "%s:%d: %s", path, parser.line, problem->text);
    check_file_free(file);
    return NULL;
}

void check_file_free(CheckFile *file) {
    if (!file)
        return;
    for (FileTest *test = file->tests; test < file->tests + file->test_count; test++) {
        for (size_t i = 0; i < test->parameter_count; i++) {
            free(test->parameters[i].in.values);
            free(test->parameters[i].out.values);
        }
        free(test->parameters);
        free(test->kernel);
    }
    char *strings[] = {file->name,         file->options,     file->platform_regex,
                       file->device_regex, file->code_before, file->code_after};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    text_list_clear(&file->abilities);
    free(file->tests);
    free(file);
}

char *check_file_check_name(const char *file_name) {
    size_t length = strlen(file_name);
    static const char *const endings[] = {".txt", ".cl"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t size = strlen(endings[i]);
        length -= length > size && strncasecmp(file_name + length - size, endings[i], size) == 0 ? size : 0;
    }
    char *name = xasprintf(CUSTOM_FAMILY ".%.*s", (int)MIN(length, CHECK_FILE_MAX_NAME), file_name);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(".+-", *at))
            *at = '_';
    return name;
}

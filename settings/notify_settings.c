#include "settings/notify_settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"

enum { LONGEST_URL = 4000, LARGEST_FILE = 4096 };

#define BOM "\xef\xbb\xbf"

NotifySettings notify_settings_defaults(void) {
    return (NotifySettings){.timeout_ns = 30 * NS_PER_SECOND, .first_retry_ns = 10 * NS_PER_SECOND};
}

void notify_settings_clear(NotifySettings *settings) {
    free(settings->command);
    free(settings->webhook);
    free(settings->webhook_file);
    *settings = (NotifySettings){0};
}

bool notify_settings_has(const NotifySettings *settings, Target target) {
    return target == TARGET_COMMAND ? settings->command : settings->webhook;
}

const char *notify_target_name(Target target) {
    return target == TARGET_COMMAND ? "command" : "webhook";
}

/* No shell runs the command, so a pipe or a redirection would become an argument and lose every message. */
static bool begins_shell_syntax(const char *word) {
    return strchr("|&<>", *word) || (isdigit((unsigned char)word[0]) && word[1] == '>');
}

/* Gives the place after the word, or NULL if a quote stays open. */
static const char *take_word(const char *at, Text *word) {
    for (; *at && !isblank((unsigned char)*at); at++) {
        const char *close = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : at;
        if (!close)
            return NULL;
        if (close == at)
            text_append(word, at, 1);
        else
            text_append(word, at + 1, (size_t)(close - at - 1));
        at = close;
    }
    return at;
}

bool notify_split_command(const char *line, TextList *words, Problem *problem) {
    while (*(line += strspn(line, " \t"))) {
        if (begins_shell_syntax(line))
            return problem_set(problem,
                               "no shell runs it, so '%.*s' would be a plain argument; put it in a script",
                               (int)strspn(line, "|&<>0123456789"), line);
        Text word = {0};
        line = take_word(line, &word);
        *APPEND(words->items, words->count) = text_take(&word);
        if (!line)
            return problem_set(problem,
                               "a quote is not closed; close it, and put the whole value in the other "
                               "kind of quotes if it holds ' #' or ' ;'");
    }
    const char *program = words->count ? words->items[0] : "";
    if (!*program)
        return problem_set(problem, "it names no program; give one, or none");
    return *program == '/' || !strchr(program, '/') ||
           problem_set(problem, "the program's path is relative; write it in full, from /");
}

static bool is_none(const char *value) {
    return strcasecmp(value, "none") == 0;
}

static bool replace(char **setting, const char *value) {
    free(*setting);
    *setting = is_none(value) ? NULL : xstrdup(value);
    return true;
}

bool notify_settings_read_command(const char *value, char **setting, Problem *problem) {
    TextList words = {0};
    bool valid = notify_split_command(value, &words, problem);
    text_list_clear(&words);
    return valid && replace(setting, value);
}

static bool check_url(const char *url, Problem *problem) {
    const char *host = strncasecmp(url, "http://", strlen("http://")) == 0     ? url + strlen("http://")
                       : strncasecmp(url, "https://", strlen("https://")) == 0 ? url + strlen("https://")
                                                                               : NULL;
    if (!host || strchr("/?#:", *host))
        return problem_set(problem, "it is no http or https URL; write it like https://example.org/hook");
    if (strlen(url) > LONGEST_URL)
        return problem_set(problem, "the URL has over %d characters; check that it is the right one",
                           LONGEST_URL);
    for (; *url; url++)
        if ((unsigned char)*url <= ' ' || (unsigned char)*url > '~')
            return problem_set(problem, "the URL holds a space, a line break or a character that is not "
                                        "ASCII; give one URL, percent-encoded");
    return true;
}

bool notify_settings_read_webhook(const char *value, char **setting, Problem *problem) {
    return (is_none(value) || check_url(value, problem)) && replace(setting, value);
}

static bool read_url_file(const char *path, char **url, Problem *problem) {
    char bytes[LARGEST_FILE + 1] = "";
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(bytes, 1, LARGEST_FILE, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return problem_set(problem, "%s; check its path, and that this user may read it", strerror(error));
    if (size == LARGEST_FILE || strlen(bytes) != size)
        return problem_set(problem, "it is too large, or is not UTF-8; save just the URL in it, as UTF-8");
    const char *value = text_trim(bytes + (strncmp(bytes, BOM, strlen(BOM)) == 0 ? strlen(BOM) : 0));
    return check_url(value, problem) && replace(url, value);
}

bool notify_settings_load_file(NotifySettings *settings, Problem *problem) {
    if (!settings->webhook_file)
        return true;
    if (strstr(settings->webhook_file, "://"))
        return problem_set(problem, "webhook_file is a URL; name a file that holds it, or set webhook");
    return read_url_file(settings->webhook_file, &settings->webhook, problem) ||
           problem_set(problem, "webhook_file %s: %s", settings->webhook_file, problem->text);
}

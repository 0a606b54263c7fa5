#include "settings/flag_parser.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/duration.h"
#include "settings/suggest.h"

bool value_read_presence(const char *value, void *field, Problem *problem) {
    (void)value, (void)problem;
    *(bool *)field = true;
    return true;
}

bool value_read_borrowed(const char *value, void *field, Problem *problem) {
    (void)problem;
    *(const char **)field = value;
    return true;
}

bool value_read_duration(const char *value, void *field, Problem *problem) {
    return duration_parse(value, field, problem);
}

/* Whole names only: an abbreviation that works today would break when a flag is added. */
static const Flag *find_flag(const Flag *flag, const char *argument) {
    if (strncmp(argument, "--", 2) != 0)
        return NULL;
    size_t length = strcspn(argument + 2, "=");
    while (flag->name && (strlen(flag->name) != length || strncmp(flag->name, argument + 2, length) != 0))
        flag++;
    return flag->name ? flag : NULL;
}

static const char *guess_flag(const Flag *flag, const char *argument) {
    char *typed = xasprintf("%.*s", (int)strcspn(argument, "="), argument);
    while (flag->name && !suggest_is_close(typed, flag->name))
        flag++;
    free(typed);
    return flag->name;
}

/* The value follows '=' in `argument`, or is the next of `*rest`. */
static bool read_flag(const Flag *flag, const char *argument, char ***rest, void *target, Problem *problem) {
    const char *equals = strchr(argument, '='), *value = equals ? equals + 1 : NULL;
    if (value && !flag->placeholder)
        return problem_set(problem, "--%s takes no value; write it alone", flag->name);
    if (!value && flag->placeholder && **rest && strncmp(**rest, "--", 2) != 0)
        value = *(*rest)++;
    if (flag->placeholder && (!value || !*value))
        return problem_set(problem, "--%s%s; write --%s %s", flag->name,
                           value ? ": the value is empty" : " needs a value", flag->name, flag->placeholder);
    return flag->read(value, (char *)target + flag->offset, problem) ||
           problem_set(problem, "--%s: %s", flag->name, problem->text);
}

bool flag_parser_read(const FlagSyntax *syntax, char **arguments, void *target, bool *help,
                      Problem *problem) {
    size_t operands = 0;
    for (const char *argument; (argument = *arguments++);) {
        if (text_equal(argument, "--help") || text_equal(argument, "-h")) {
            *help = true;
            return true;
        }
        if (operands < syntax->operand_count && *argument && *argument != '-') {
            const Flag *operand = &syntax->flags[operands];
            operands += !syntax->repeats_operand || operands + 1 < syntax->operand_count;
            if (operand->read(argument, (char *)target + operand->offset, problem))
                continue;
            /* It may be a flag whose dashes a word processor has changed. */
            if (!syntax->repeats_operand || !guess_flag(syntax->flags, argument))
                return problem_set(problem, "%s; see `%s --help`", problem->text, syntax->program);
        }
        const Flag *flag = find_flag(syntax->flags, argument);
        if (!flag)
            return syntax->refuse(syntax->program,
                                  &(UnknownArgument){argument, guess_flag(syntax->flags, argument), operands},
                                  problem);
        if (!read_flag(flag, argument, &arguments, target, problem))
            return false;
        /* In `compare --old A B`, B is the second operand. */
        if (flag == &syntax->flags[operands] && operands + 1 < syntax->operand_count)
            operands++;
    }
    return true;
}

void flag_parser_add_help(const Flag *flags, Display display, Text *out) {
    for (const Flag *flag = flags; flag->name; flag++) {
        char *name = xasprintf("--%s", flag->name);
        text_add(out, "  ");
        display_add(out, display, STYLE_BOLD, name);
        text_printf(out, "%s%s\n", flag->placeholder ? " " : "", flag->placeholder ? flag->placeholder : "");
        display_paragraph(out, display, STYLE_PLAIN, 6, flag->help);
        free(name);
    }
}

#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "common/duration.h"
#include "common/random.h"
#include "common/selector.h"

static const struct {
    const char *name, *value; /* `value` is NULL for a switch */
} flags[] = {
    [FLAG_CHECK] = {"--check", "GLOB"},
    [FLAG_DEVICES] = {"--devices", "SELECTOR"},
    [FLAG_DURATION] = {"--duration", "DURATION"},
    [FLAG_JSON] = {"--json", NULL},
    [FLAG_KNOWN_DEFECTS] = {"--known-defects", "DIR"},
    [FLAG_PROFILE] = {"--profile", "PROFILE"},
    [FLAG_SEED] = {"--seed", "NUMBER"},
    [FLAG_TIMEOUT] = {"--timeout", "DURATION"},
    [FLAG_URL] = {"--url", "URL"},
};

static bool add_checks(Options *options, const char *value, Problem *problem) {
    size_t before = options->checks.count;
    text_list_split(&options->checks, value, ",");
    return options->checks.count > before ||
           problem_set(problem, "'%.60s' names no check; `gpuvet checks` lists them", value);
}

static bool apply(Options *options, Flag flag, const char *value, Problem *problem) {
    switch (flag) {
    case FLAG_CHECK:
        return add_checks(options, value, problem);
    case FLAG_DEVICES:
        text_printf(&options->devices, "%s%s", options->devices.length ? "," : "", value);
        return selector_validate(value, problem);
    case FLAG_DURATION:
        return duration_parse(value, &options->duration_ns, problem);
    case FLAG_JSON:
        options->json = true;
        break;
    case FLAG_KNOWN_DEFECTS:
        options->known_defects = value;
        break;
    case FLAG_PROFILE:
        return profile_parse(value, &options->profile, problem);
    case FLAG_SEED:
        options->has_seed = true;
        return random_parse_seed(value, &options->seed, problem);
    case FLAG_TIMEOUT:
        return duration_parse(value, &options->timeout_ns, problem);
    case FLAG_URL:
        options->url = value;
        break;
    case FLAG_NONE:
        break;
    }
    return true;
}

/* Whole names only: an abbreviation that works today would break when a flag is added. */
static Flag find_flag(const FlagUse *uses, const char *argument) {
    size_t length = strcspn(argument, "=");
    for (; uses->flag; uses++)
        if (strlen(flags[uses->flag].name) == length &&
            strncmp(flags[uses->flag].name, argument, length) == 0)
            break;
    return uses->flag;
}

bool options_parse(Options *options, const char *command, const FlagUse *uses, char **arguments,
                   Problem *problem) {
    for (const char *argument; (argument = *arguments++);) {
        if (text_equal(argument, "--help") || text_equal(argument, "-h")) {
            options->help = true;
            return true;
        }
        Flag flag = find_flag(uses, argument);
        if (!flag)
            return problem_set(problem, "%s takes no %s '%.60s'; see `gpuvet %s --help`", command,
                               *argument == '-' ? "flag" : "argument", argument, command);
        const char *name = flags[flag].name, *equals = strchr(argument, '='),
                   *value = equals ? equals + 1 : "";
        if (equals && !flags[flag].value)
            return problem_set(problem, "%s takes no value; write it alone", name);
        if (!equals && flags[flag].value && *arguments && strncmp(*arguments, "--", 2) != 0)
            value = *arguments++;
        if (flags[flag].value && !*value)
            return problem_set(problem, "%s needs a value; write %s %s", name, name, flags[flag].value);
        if (!apply(options, flag, value, problem))
            return problem_set(problem, "%s: %s", name, problem->text);
    }
    return true;
}

void options_clear(Options *options) {
    text_list_clear(&options->checks);
    free(options->devices.bytes);
    *options = (Options){0};
}

void options_describe(const FlagUse *uses, Display display, Text *out) {
    for (; uses->flag; uses++) {
        const char *value = flags[uses->flag].value;
        text_add(out, "  ");
        display_add(out, display, STYLE_BOLD, flags[uses->flag].name);
        text_printf(out, "%s%s\n", value ? " " : "", value ? value : "");
        display_paragraph(out, display, STYLE_PLAIN, 6, uses->help);
    }
}

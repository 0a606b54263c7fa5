#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/spelling.h"
#include "common/model/selector.h"
#include "common/util/duration.h"
#include "common/util/random.h"

static const struct {
    const char *name, *value; /* `value` is NULL for a switch */
} flags[] = {
    [FLAG_ANONYMOUS] = {"--anonymous", NULL},
    [FLAG_BEFORE] = {"--before", "NUMBER"},
    [FLAG_CHECK] = {"--check", "GLOB"},
    [FLAG_COMPARISONS] = {"--comparisons", NULL},
    [FLAG_CONFIG] = {"--config", "FILE"},
    [FLAG_DEVICES] = {"--devices", "SELECTOR"},
    [FLAG_DURATION] = {"--duration", "DURATION"},
    [FLAG_FILE] = {"--file", "FILE"},
    [FLAG_FOR] = {"--for", "DURATION"},
    [FLAG_FORCE] = {"--force", NULL},
    [FLAG_FORMAT] = {"--format", "FORMAT"},
    [FLAG_FROM] = {"--from", "TIME"},
    [FLAG_HOLD] = {"--hold", "NAME"},
    [FLAG_INCIDENT] = {"--incident", "NUMBER"},
    [FLAG_INCIDENTS] = {"--incidents", NULL},
    [FLAG_JOBS] = {"--jobs", "NUMBER"},
    [FLAG_JSON] = {"--json", NULL},
    [FLAG_JUNIT] = {"--junit", NULL},
    [FLAG_KNOWN_DEFECTS] = {"--known-defects", "DIR"},
    [FLAG_LIMIT] = {"--limit", "NUMBER"},
    [FLAG_MAX_AGE] = {"--max-age", "DURATION"},
    [FLAG_NEW] = {"--new", "FILE"},
    [FLAG_NOTE] = {"--note", "TEXT"},
    [FLAG_OLD] = {"--old", "FILE"},
    [FLAG_OUTCOME] = {"--outcome", "OUTCOME"},
    [FLAG_OUTPUT] = {"--output", "DIR"},
    [FLAG_PROFILE] = {"--profile", "PROFILE"},
    [FLAG_REASON] = {"--reason", "TEXT"},
    [FLAG_REDUCE_HANGS] = {"--reduce-hangs", NULL},
    [FLAG_REPORT] = {"--report", "DIR"},
    [FLAG_RESULT] = {"--result", "NUMBER"},
    [FLAG_RUN] = {"--run", "NUMBER"},
    [FLAG_SEED] = {"--seed", "NUMBER"},
    [FLAG_STATE] = {"--state", "STATE"},
    [FLAG_STATE_DIR] = {"--state-dir", "DIR"},
    [FLAG_TIMEOUT] = {"--timeout", "DURATION"},
    [FLAG_TO] = {"--to", "TIME"},
    [FLAG_TOKEN_FILE] = {"--token-file", "FILE"},
    [FLAG_URL] = {"--url", "URL"},
    [FLAG_WAIT] = {"--wait", NULL},
};

static bool add_checks(Options *options, const char *value, Problem *problem) {
    size_t before = options->checks.count;
    text_list_split(&options->checks, value, ",");
    return options->checks.count > before ||
           problem_set(problem, "'%.60s' names no check; `gpuvet checks` lists them", value);
}

static bool parse_number(const char *value, int64_t *number, Problem *problem) {
    errno = 0;
    *number = strtoll(value, NULL, 10);
    return (!errno && !value[strspn(value, "0123456789")] && *number > 0) ||
           problem_set(problem, "'%.60s' is not a number from 1 up; write it in digits", value);
}

static bool apply(Options *options, Flag flag, const char *value, Problem *problem) {
    switch (flag) {
    case FLAG_ANONYMOUS:
        options->anonymous = true;
        break;
    case FLAG_BEFORE:
        return parse_number(value, &options->before, problem);
    case FLAG_CHECK:
        return add_checks(options, value, problem);
    case FLAG_COMPARISONS:
        options->comparisons = true;
        break;
    case FLAG_CONFIG:
        options->config = value;
        break;
    case FLAG_DEVICES:
        text_printf(&options->devices, "%s%s", options->devices.length ? "," : "", value);
        return selector_validate(value, problem);
    case FLAG_DURATION:
        return duration_parse(value, &options->duration_ns, problem);
    case FLAG_FILE:
        options->file = value;
        break;
    case FLAG_FOR:
        return duration_parse(value, &options->for_ns, problem);
    case FLAG_FORCE:
        options->force = true;
        break;
    case FLAG_FORMAT:
        options->format = value;
        break;
    case FLAG_FROM:
        options->from = value;
        break;
    case FLAG_HOLD:
        options->hold = value;
        break;
    case FLAG_INCIDENT:
        return parse_number(value, &options->incident, problem);
    case FLAG_INCIDENTS:
        options->incidents = true;
        break;
    case FLAG_JOBS:
        return parse_number(value, &options->jobs, problem);
    case FLAG_JSON:
        options->json = true;
        break;
    case FLAG_JUNIT:
        options->junit = true;
        break;
    case FLAG_KNOWN_DEFECTS:
        options->known_defects = value;
        break;
    case FLAG_LIMIT:
        return parse_number(value, &options->limit, problem);
    case FLAG_MAX_AGE:
        return duration_parse(value, &options->max_age_ns, problem);
    case FLAG_NEW:
        options->new_file = value;
        break;
    case FLAG_NOTE:
        options->note = value;
        break;
    case FLAG_OLD:
        options->old_file = value;
        break;
    case FLAG_OUTCOME:
        options->outcome = value;
        break;
    case FLAG_OUTPUT:
        options->output = value;
        break;
    case FLAG_PROFILE:
        return profile_parse(value, &options->profile, problem);
    case FLAG_REASON:
        options->reason = value;
        break;
    case FLAG_REDUCE_HANGS:
        options->reduce_hangs = true;
        break;
    case FLAG_REPORT:
        options->report = value;
        break;
    case FLAG_RESULT:
        return parse_number(value, &options->result, problem);
    case FLAG_RUN:
        return parse_number(value, &options->run, problem);
    case FLAG_SEED:
        options->has_seed = true;
        return random_parse_seed(value, &options->seed, problem);
    case FLAG_STATE:
        options->state = value;
        break;
    case FLAG_STATE_DIR:
        options->state_dir = value;
        break;
    case FLAG_TIMEOUT:
        return duration_parse(value, &options->timeout_ns, problem);
    case FLAG_TO:
        options->to = value;
        break;
    case FLAG_TOKEN_FILE:
        options->token_file = value;
        break;
    case FLAG_URL:
        options->url = value;
        break;
    case FLAG_WAIT:
        options->wait = true;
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

static bool refuse_argument(const char *command, const FlagUse *uses, const char *argument,
                            size_t operands_taken, Problem *problem) {
    static const char *const kinds[] = {"argument", "second argument", "third argument"};
    char *typed = xasprintf("%.*s", (int)strcspn(argument, "="), argument);
    while (uses->flag && !spelling_is_close(typed, flags[uses->flag].name))
        uses++;
    free(typed);
    return problem_set(problem, "%s takes no %s '%.60s'; %s%s%ssee `gpuvet %s --help`", command,
                       *argument == '-' ? "flag" : kinds[operands_taken], argument, uses->flag ? "try " : "",
                       uses->flag ? flags[uses->flag].name : "", uses->flag ? ", or " : "", command);
}

bool options_parse(Options *options, const char *command, const FlagUse *uses, const Flag *operands,
                   char **arguments, Problem *problem) {
    const Flag *operand = operands;
    for (const char *argument; (argument = *arguments++);) {
        if (text_equal(argument, "--help") || text_equal(argument, "-h")) {
            options->help = true;
            return true;
        }
        if (*operand && *argument && *argument != '-') {
            if (!apply(options, *operand++, argument, problem))
                return problem_set(problem, "%s; see `gpuvet %s --help`", problem->text, command);
            continue;
        }
        Flag flag = find_flag(uses, argument);
        if (!flag)
            return refuse_argument(command, uses, argument, (size_t)(operand - operands), problem);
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
        /* After --old A, a bare argument is the new one. */
        if (flag == *operand && operand[1])
            operand++;
    }
    return true;
}

void options_clear(Options *options) {
    text_list_clear(&options->checks);
    free(options->devices.bytes);
    *options = (Options){0};
}

void options_describe_operand(Flag operand, Text *out) {
    if (operand)
        text_printf(out, " [[%s] %s]", flags[operand].name, flags[operand].value);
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

#include "settings/daemon_flags.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/paths.h"
#include "settings/flag_parser.h"

typedef struct {
    const char *file;
    bool check_config, help, version;
    TextList values[CONFIG_SETTING_COUNT]; /* kept until the file has been read, since they override it */
} DaemonFlags;

static const Flag own_flags[] = {
    {"config", "FILE", value_read_borrowed, offsetof(DaemonFlags, file),
     "Read this configuration file in place of the default one. Only the default one may be absent."},
    {"check-config", NULL, value_read_presence, offsetof(DaemonFlags, check_config),
     "Check the settings, the check globs and the known defects, print the settings in force, and exit. It "
     "opens "
     "no port, database or driver, so it is safe beside a running daemon."},
    {"help", NULL, value_read_presence, offsetof(DaemonFlags, help), "Print this help and exit."},
    {"version", NULL, value_read_presence, offsetof(DaemonFlags, version), "Print the version and exit."},
};

static bool keep_value(const char *value, void *values, Problem *problem) {
    (void)problem;
    text_list_add(values, value);
    return true;
}

/* The caller frees it. */
static Flag *list_flags(void) {
    Flag *flags = xcalloc(COUNT_OF(own_flags) + CONFIG_SETTING_COUNT + 1, sizeof *flags), *next = flags;
    for (size_t i = 0; i < CONFIG_SETTING_COUNT; i++) {
        const Setting *setting = &config_settings[i];
        if (setting->flag)
            *next++ = (Flag){setting->flag, setting->placeholder, keep_value,
                             offsetof(DaemonFlags, values) + i * sizeof(TextList), setting->help};
    }
    memcpy(next, own_flags, sizeof own_flags);
    return flags;
}

static bool refuse(const char *program, const UnknownArgument *argument, Problem *problem) {
    const char *text = argument->text, *guess = argument->guess;
    if (text_equal(text, "--webhook") || strncmp(text, "--webhook=", strlen("--webhook=")) == 0)
        return problem_set(problem, "--webhook would show the URL to every user; set webhook under [notify], "
                                    "or give --webhook-file");
    if (*text != '-')
        return problem_set(problem, "'%.60s' is no option, and only options are taken; see %s --help", text,
                           program);
    return problem_set(problem, "there is no option '%.60s'; see %s --help%s%s", text, program,
                       guess ? ", or try --" : "", guess ? guess : "");
}

static bool configure(const DaemonFlags *given, Config *config, Problem *problem) {
    bool valid = config_read_file(config, given->file, CONFIG_EVERYTHING, problem);
    for (size_t i = 0; valid && i < CONFIG_SETTING_COUNT; i++)
        valid = config_override(config, &config_settings[i], &given->values[i], problem);
    return valid && notify_settings_load_file(&config->notify, problem);
}

bool flags_read(int argc, char **argv, DaemonMode *mode, Config *config, Problem *problem) {
    DaemonFlags given = {0};
    Flag *flags = list_flags();
    bool valid = flag_parser_read(&(FlagSyntax){"gpuvetd", flags, 0, refuse, false}, argv + (argc > 0),
                                  &given, &given.help, problem);
    *mode = given.version        ? MODE_VERSION
            : given.help         ? MODE_HELP
            : given.check_config ? MODE_CHECK_CONFIG
                                 : MODE_SERVE;
    valid = given.version || given.help || (valid && configure(&given, config, problem));
    for (size_t i = 0; i < CONFIG_SETTING_COUNT; i++)
        text_list_clear(&given.values[i]);
    free(flags);
    return valid;
}

void flags_print_help(FILE *stream) {
    Flag *flags = list_flags();
    Text help = {0};
    flag_parser_add_help(flags, (Display){.width = 80}, &help);
    char *file = paths_configuration("gpuvet.ini"), *state_dir = paths_default_state_dir();
    fprintf(stream,
            "usage: gpuvetd [OPTION]...\n"
            "Validates every GPU on a schedule, stores the results and serves them over HTTP.\n"
            "Options override the configuration file, which `man gpuvet.ini` describes.\n\n%s\n"
            "Defaults are in parentheses. Durations read 90s, 15m or 1h30m.\n"
            "Default configuration file: %s\n"
            "Default state directory:    %s\n",
            help.bytes, file, state_dir);
    free(help.bytes);
    free(flags);
    free(file);
    free(state_dir);
}

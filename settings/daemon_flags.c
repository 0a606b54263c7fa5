#include "settings/daemon_flags.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/paths.h"

/* getopt's codes. Setting N has FLAG_SETTING + N. */
enum { FLAG_HELP = 'h', FLAG_CONFIG = 256, FLAG_CHECK_CONFIG, FLAG_VERSION, FLAG_SETTING };
enum { OWN_FLAG_COUNT = 4 };

typedef struct {
    Action action;
    const char *file;
    TextList values[CONFIG_SETTING_COUNT];
} Flags;

static bool refuse_flag(int code, const char *word, Problem *problem) {
    if (code == ':')
        return problem_set(problem, "%s needs a value; see gpuvetd --help", word);
    if (optopt >= FLAG_CONFIG || optopt == FLAG_HELP)
        return problem_set(problem, "%.*s takes no value; see gpuvetd --help", (int)strcspn(word, "="), word);
    return problem_set(problem, "there is no option '%.60s'; see gpuvetd --help", word);
}

static bool collect(int argc, char **argv, Flags *flags, Problem *problem) {
    struct option options[OWN_FLAG_COUNT + CONFIG_SETTING_COUNT + 1] = {
        {"config", required_argument, NULL, FLAG_CONFIG},
        {"check-config", no_argument, NULL, FLAG_CHECK_CONFIG},
        {"help", no_argument, NULL, FLAG_HELP},
        {"version", no_argument, NULL, FLAG_VERSION},
    };
    for (int i = 0, count = OWN_FLAG_COUNT; i < CONFIG_SETTING_COUNT; i++)
        if (config_settings[i].flag)
            options[count++] =
                (struct option){config_settings[i].flag, required_argument, NULL, FLAG_SETTING + i};

    /* A reload reads the flags again. */
    optind = 0;
    for (int word = 1, code; (code = getopt_long(argc, argv, "+:h", options, NULL)) != -1; word = optind) {
        /* getopt would take it for an abbreviation of --webhook-file. */
        if (strcspn(argv[word], "=") == strlen("--webhook") &&
            strncmp(argv[word], "--webhook", strlen("--webhook")) == 0)
            return problem_set(problem,
                               "--webhook would show the URL to every user; set webhook under [notify], "
                               "or give --webhook-file");
        if (code >= FLAG_SETTING) {
            text_list_add(&flags->values[code - FLAG_SETTING], optarg);
        } else if (code == FLAG_CONFIG) {
            flags->file = optarg;
        } else if (code == FLAG_CHECK_CONFIG) {
            flags->action = ACTION_CHECK_CONFIG;
        } else if (code == FLAG_HELP || code == FLAG_VERSION) {
            flags->action = code == FLAG_HELP ? ACTION_HELP : ACTION_VERSION;
            return true;
        } else {
            return refuse_flag(code, argv[word], problem);
        }
    }
    return optind == argc ||
           problem_set(problem, "'%.60s' is no option, and only options are taken; see gpuvetd --help",
                       argv[optind]);
}

static bool configure(const Flags *flags, Config *config, Problem *problem) {
    bool valid = config_read_file(config, flags->file, problem);
    for (size_t i = 0; valid && i < CONFIG_SETTING_COUNT; i++)
        valid = config_override(config, &config_settings[i], &flags->values[i], problem);
    return valid && notify_settings_load_file(&config->notify, problem);
}

bool flags_read(int argc, char **argv, Action *action, Config *config, Problem *problem) {
    Flags flags = {.action = ACTION_SERVE};
    bool valid = collect(argc, argv, &flags, problem);
    if (valid && flags.action != ACTION_HELP && flags.action != ACTION_VERSION)
        valid = configure(&flags, config, problem);
    for (size_t i = 0; i < CONFIG_SETTING_COUNT; i++)
        text_list_clear(&flags.values[i]);
    *action = flags.action;
    return valid;
}

static void print_flag(FILE *stream, const char *flag, const char *placeholder, const char *help) {
    fprintf(stream, "  --%s %-*s %s\n", flag, 25 - (int)strlen(flag), placeholder, help);
}

void flags_print_help(FILE *stream) {
    fputs("usage: gpuvetd [OPTION]...\n"
          "Validates every GPU on a schedule, stores the results and serves them over HTTP.\n\n",
          stream);
    print_flag(stream, "config", "FILE", "the configuration file; flags override it");
    for (const Setting *setting = config_settings; setting < config_settings + CONFIG_SETTING_COUNT;
         setting++)
        if (setting->flag)
            print_flag(stream, setting->flag, setting->placeholder, setting->help);
    print_flag(stream, "check-config", "", "check the settings, print them and exit");
    print_flag(stream, "help", "", "print this help and exit");
    print_flag(stream, "version", "", "print the version and exit");

    char *file = paths_configuration("gpuvet.ini"), *state_dir = paths_default_state_dir();
    fprintf(stream,
            "\nDurations read 90s, 15m or 1h30m.\n"
            "Default configuration file: %s\n"
            "Default state directory:    %s\n",
            file, state_dir);
    free(file);
    free(state_dir);
}

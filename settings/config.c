#include "settings/config.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/model/fuzz_result.h"
#include "common/model/profile.h"
#include "common/model/run_details.h"
#include "common/model/selector.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "common/util/paths.h"
#include "settings/flag_parser.h"
#include "settings/ini_file.h"

typedef struct SettingKind {
    ValueReader *read;
    /* Adds a value for each line that would set the field. */
    void (*show)(const void *field, TextList *values);
} SettingKind;

static bool read_address(const char *value, void *field, Problem *problem) {
    return listen_address_parse(value, field, problem);
}

static void show_address(const void *field, TextList *values) {
    text_list_add(values, listen_address_format(field).text);
}

static bool read_text(const char *value, void *field, Problem *problem) {
    (void)problem;
    char **text = field;
    free(*text);
    *text = xstrdup(value);
    return true;
}

static void show_text(const void *field, TextList *values) {
    const char *const *text = field;
    if (*text)
        text_list_add(values, *text);
}

static bool read_selector(const char *value, void *field, Problem *problem) {
    return selector_validate(value, problem) && read_text(value, field, problem);
}

static bool read_label(const char *value, void *field, Problem *problem) {
    return run_details_check_label(value, problem) && read_text(value, field, problem);
}

static bool read_list(const char *value, void *field, Problem *problem) {
    TextList *list = field;
    size_t before = list->count;
    text_list_split(list, value, ",");
    return list->count > before ||
           problem_set(problem, "'%.60s' names nothing; give a name or a glob", value);
}

static void show_list(const void *field, TextList *values) {
    const TextList *list = field;
    for (size_t i = 0; i < list->count; i++)
        text_list_add(values, list->items[i]);
}

static bool read_delay(const char *value, void *field, Problem *problem) {
    *(int64_t *)field = 0;
    return text_equal(value, "0") || text_equal(value, "0s") || duration_parse(value, field, problem);
}

static void show_duration(const void *field, TextList *values) {
    text_list_add(values, duration_format(*(const int64_t *)field).text);
}

static void show_optional_duration(const void *field, TextList *values) {
    if (*(const int64_t *)field)
        show_duration(field, values);
}

static bool read_count(const char *value, void *field, Problem *problem) {
    *(int64_t *)field = strtoll(value, NULL, 10);
    return (strlen(value) <= 6 && !value[strspn(value, "0123456789")]) ||
           problem_set(problem, "'%.60s' is no whole number from 0 to 999999", value);
}

static void show_count(const void *field, TextList *values) {
    *APPEND(values->items, values->count) = xasprintf("%" PRId64, *(const int64_t *)field);
}

static bool read_period(const char *value, void *field, Problem *problem) {
    *(int64_t *)field = 0;
    return strcasecmp(value, "never") == 0 || read_delay(value, field, problem) ||
           problem_set(problem, "%s; or write never", problem->text);
}

static void show_period(const void *field, TextList *values) {
    text_list_add(values, *(const int64_t *)field ? duration_format(*(const int64_t *)field).text : "never");
}

static bool read_jobs(const char *value, void *field, Problem *problem) {
    const int64_t *jobs = field;
    return (read_count(value, field, problem) && *jobs >= 1 && *jobs <= FUZZ_MAX_JOBS) ||
           problem_set(problem, "'%.60s' is no whole number from 1 to %d", value, FUZZ_MAX_JOBS);
}

static bool read_switch(const char *value, void *field, Problem *problem) {
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(value, words[i]) == 0) {
            *(bool *)field = i % 2;
            return true;
        }
    return problem_set(problem, "there is no choice '%.60s'; choose from: yes, no", value);
}

static void show_switch(const void *field, TextList *values) {
    text_list_add(values, *(const bool *)field ? "yes" : "no");
}

static const char *const deep_modes[] = {
    [DEEP_AUTO] = "auto", [DEEP_ALWAYS] = "always", [DEEP_NEVER] = "never"};

static bool read_deep_mode(const char *value, void *field, Problem *problem) {
    for (DeepMode mode = 0; mode < COUNT_OF(deep_modes); mode++)
        if (strcasecmp(value, deep_modes[mode]) == 0) {
            *(DeepMode *)field = mode;
            return true;
        }
    return problem_set(problem, "there is no choice '%.60s'; choose from: auto, always, never", value);
}

static void show_deep_mode(const void *field, TextList *values) {
    text_list_add(values, deep_modes[*(const DeepMode *)field]);
}

static bool read_share(const char *value, void *field, Problem *problem) {
    for (ShareMode mode = 0; mode < SHARE_MODE_COUNT; mode++)
        if (strcasecmp(value, share_mode_names[mode]) == 0) {
            *(ShareMode *)field = mode;
            return true;
        }
    return problem_set(problem, "there is no choice '%.60s'; choose from: never, idle, always", value);
}

static void show_share(const void *field, TextList *values) {
    text_list_add(values, share_mode_names[*(const ShareMode *)field]);
}

static bool read_window(const char *value, void *field, Problem *problem) {
    return window_parse(value, field, problem);
}

static void show_window(const void *field, TextList *values) {
    *APPEND(values->items, values->count) = window_format(*(const Window *)field);
}

static bool read_command(const char *value, void *field, Problem *problem) {
    return notify_settings_read_command(value, field, problem);
}

static bool read_webhook(const char *value, void *field, Problem *problem) {
    return notify_settings_read_webhook(value, field, problem);
}

static void show_secret(const void *field, TextList *values) {
    if (*(const char *const *)field)
        text_list_add(values, "(hidden)");
}

static const SettingKind label_kind = {read_label, show_text};
static const SettingKind command_kind = {read_command, show_text}, webhook_kind = {read_webhook, show_secret};
static const SettingKind period_kind = {read_period, show_period}, jobs_kind = {read_jobs, show_count},
                         switch_kind = {read_switch, show_switch};
static const SettingKind timeout_kind = {value_read_duration, show_optional_duration},
                         count_kind = {read_count, show_count},
                         deep_mode_kind = {read_deep_mode, show_deep_mode},
                         share_kind = {read_share, show_share}, window_kind = {read_window, show_window};
static const SettingKind address_kind = {read_address, show_address}, path_kind = {read_text, show_text},
                         selector_kind = {read_selector, show_text}, list_kind = {read_list, show_list},
                         duration_kind = {value_read_duration, show_duration},
                         delay_kind = {read_delay, show_duration};

/* The settings of a section stay together. */
const Setting config_settings[CONFIG_SETTING_COUNT] = {
    {"server", "listen", "listen", "ADDR:PORT", "Where to serve HTTP (127.0.0.1:9477).", //
     &address_kind, offsetof(Config, listen)},
    {"server", "token_file", "token-file", "FILE",
     "The token for commands (token in the state directory).", //
     &path_kind, offsetof(Config, token_file)},
    {"storage", "state_dir", "state-dir", "DIR", "The folder of gpuvet.db.", //
     &path_kind, offsetof(Config, state_dir)},
    {"storage", "cache_mib", "cache-mib", "NUMBER",
     "The most MiB that the drivers' caches may hold (512).", //
     &count_kind, offsetof(Config, cache_mib)},
    {"schedule", "interval", "interval", "DURATION", "Time between a device's runs (15m).", //
     &duration_kind, offsetof(Config, timing.interval_ns)},
    {"schedule", "stagger", "stagger", "DURATION", "Time between one device's start and the next's (2s).", //
     &delay_kind, offsetof(Config, timing.stagger_ns)},
    {"schedule", "jitter", "jitter", "DURATION", "The longest random delay of a round (1m).", //
     &delay_kind, offsetof(Config, timing.jitter_ns)},
    {"schedule", "deep", "deep", "WHEN", "auto (where it disturbs no one), always or never (auto).", //
     &deep_mode_kind, offsetof(Config, deep.mode)},
    {"schedule", "deep_interval", "deep-interval", "DURATION", "Time between a device's deep runs (24h).", //
     &duration_kind, offsetof(Config, deep.interval_ns)},
    {"schedule", "deep_window", "deep-window", "HH:MM-HH:MM",
     "The local time in which deep runs start (any).", //
     &window_kind, offsetof(Config, deep.window)},
    {"schedule", "share", "share", "never|idle|always",
     "When to test beside another process (idle).", //
     &share_kind, offsetof(Config, share)},
    {"schedule", "watch_interval", "watch-interval", "DURATION",
     "Time between two readings of the cards' counters, or never (1m).", //
     &period_kind, offsetof(Config, watch_ns)},
    {"tests", "devices", "devices", "SEL", "gpu, all, or ids and name patterns; !ID excludes (gpu).", //
     &selector_kind, offsetof(Config, devices)},
    {"tests", "expected_gpus", "expected-gpus", "NUMBER", "Fewer selected GPUs make the rig missing (0).", //
     &count_kind, offsetof(Config, expected_gpus)},
    {"tests", "check", "check", "GLOB", "Run only the checks that match; may be repeated (all).", //
     &list_kind, offsetof(Config, checks)},
    {"tests", "check_dir", "check-dir", "DIR",
     "The folder of your own checks (checks.d beside the configuration).", //
     &path_kind, offsetof(Config, check_dir)},
    {"tests", "label", "label", "TEXT", "Your own words, which each run records (none).", //
     &label_kind, offsetof(Config, label)},
    {"tests", "timeout", "timeout", "DURATION", "Time allowed for each check (2m; 10m in deep).", //
     &timeout_kind, offsetof(Config, timeout_ns)},
    {"tests", "driver_timeout", "driver-timeout", "DURATION",
     "Time for a driver to list its devices (1m).", //
     &duration_kind, offsetof(Config, driver_timeout_ns)},
    {"tests", "known_defects", "known-defects", "DIR", "The folder of further known defects.", //
     &path_kind, offsetof(Config, known_defects)},
    {"tests", "driver_faults_critical", "driver-faults-critical", "yes|no",
     "Whether a fault that is shown to be the driver's is critical, and not a warning (no).", //
     &switch_kind, offsetof(Config, driver_faults_critical)},
    {"hunt", "interval", "hunt-interval", "DURATION",
     "Time between a device's hunts for rare faults (never).", //
     &period_kind, offsetof(Config, hunt.interval_ns)},
    {"hunt", "duration", "hunt-duration", "DURATION", "How long a hunt lasts (10m).", //
     &duration_kind, offsetof(Config, hunt.duration_ns)},
    {"fuzz", "interval", "fuzz-interval", "DURATION", "Time between a device's fuzz runs (never).", //
     &period_kind, offsetof(Config, fuzz.interval_ns)},
    {"fuzz", "duration", "fuzz-duration", "DURATION", "How long a fuzz run lasts (10m).", //
     &duration_kind, offsetof(Config, fuzz.duration_ns)},
    {"fuzz", "jobs", "fuzz-jobs", "NUMBER", "How many processes build a fuzz run's kernels (2).", //
     &jobs_kind, offsetof(Config, fuzz.jobs)},
    {"fuzz", "findings_fail", "findings-fail", "yes|no",
     "Whether a driver bug that a fuzz run finds opens an incident (no).", //
     &switch_kind, offsetof(Config, fuzz.findings_fail)},
    {"fuzz", "reduce_hangs", "reduce-hangs", "yes|no",
     "Whether to reduce a kernel that hangs a GPU, which hangs it many times (no).", //
     &switch_kind, offsetof(Config, fuzz.reduces_hangs)},
    {"notify", "command", "notify-command", "COMMAND", "Run this on each change of state (none).", //
     &command_kind, offsetof(Config, notify.command)},
    {"notify", "webhook", NULL, NULL, NULL, &webhook_kind, offsetof(Config, notify.webhook)},
    {"notify", "webhook_file", "webhook-file", "FILE", "Post each change to the URL in this file.", //
     &path_kind, offsetof(Config, notify.webhook_file)},
    {"notify", "timeout", "notify-timeout", "DURATION",
     "Time allowed for the command or the webhook (30s).", //
     &duration_kind, offsetof(Config, notify.timeout_ns)},
    {"notify", "first_retry", "first-retry", "DURATION",
     "The wait after a failed notification; it doubles (10s).", //
     &duration_kind, offsetof(Config, notify.first_retry_ns)},
};

static const Setting *const settings_end = config_settings + CONFIG_SETTING_COUNT;

Config config_defaults(void) {
    return (Config){
        .listen.v4 = {.sin_family = AF_INET, .sin_port = htons(9477), .sin_addr = {htonl(INADDR_LOOPBACK)}},
        .state_dir = paths_default_state_dir(),
        .devices = xstrdup("gpu"),
        .cache_mib = 512,
        .share = SHARE_IDLE,
        .watch_ns = NS_PER_SECOND * 60,
        .hunt.duration_ns = profile_default_duration_ns(PROFILE_HUNT),
        .fuzz = {.duration_ns = profile_default_duration_ns(PROFILE_FUZZ), .jobs = 2},
        .timing = {.interval_ns = NS_PER_SECOND * 15 * 60,
                   .stagger_ns = NS_PER_SECOND * 2,
                   .jitter_ns = NS_PER_SECOND * 60},
        .deep = {.mode = DEEP_AUTO, .interval_ns = NS_PER_SECOND * 24 * 3600},
        .driver_timeout_ns = NS_PER_SECOND * 60,
        .notify = notify_settings_defaults(),
    };
}

void config_clear(Config *config) {
    free(config->token_file);
    free(config->state_dir);
    free(config->devices);
    free(config->known_defects);
    free(config->check_dir);
    free(config->usual_check_dir);
    free(config->label);
    text_list_clear(&config->checks);
    notify_settings_clear(&config->notify);
    *config = (Config){0};
}

static bool set(Config *config, const Setting *setting, const char *value, Problem *problem) {
    if (!*value)
        return problem_set(problem, "the value is empty; give one, or leave the setting out");
    return setting->kind->read(value, (char *)config + setting->offset, problem);
}

/* Taken as it stands, "$HOME/gv" would make a folder named "$HOME". */
static bool check_unexpanded(const Setting *setting, const char *value, Problem *problem) {
    if (setting->kind != &path_kind)
        return true;
    if (*value == '~')
        return problem_set(problem, "only a shell expands '~'; write the path in full");
    for (const char *at = value; (at = strchr(at, '$')); at++)
        if (isalpha((unsigned char)at[1]) || at[1] == '{' || at[1] == '(')
            return problem_set(problem, "only a shell expands '%.*s'; write the path in full",
                               (int)strcspn(at, "/"), at);
    return true;
}

bool config_override(Config *config, const Setting *setting, const TextList *values, Problem *problem) {
    if (setting->kind == &list_kind && values->count)
        text_list_clear((TextList *)((char *)config + setting->offset));
    for (size_t i = 0; i < values->count; i++)
        if (!check_unexpanded(setting, values->items[i], problem) ||
            !set(config, setting, values->items[i], problem))
            return problem_set(problem, "--%s: %s", setting->flag, problem->text);
    return true;
}

typedef struct {
    Config *config;
    const char *path;
    ConfigScope scope;
    int set_on_line[CONFIG_SETTING_COUNT];
} ConfigReader;

static bool opens_section(const Setting *setting) {
    return setting == config_settings || !text_equal(setting->section, setting[-1].section);
}

static bool check_section(const char *section, Problem *problem) {
    Text choices = {0};
    bool exists = false;
    for (const Setting *setting = config_settings; setting < settings_end; setting++) {
        exists |= text_equal(section, setting->section);
        if (opens_section(setting))
            text_printf(&choices, "%s[%s]", choices.length ? ", " : "", setting->section);
    }
    if (!exists)
        problem_set(problem, "there is no section [%s]; choose from: %s", section, choices.bytes);
    free(choices.bytes);
    return exists;
}

static bool refuse_key(const IniEntry *entry, Problem *problem) {
    Text choices = {0};
    for (const Setting *setting = config_settings; setting < settings_end; setting++)
        if (!*entry->section || text_equal(entry->section, setting->section))
            text_printf(&choices, "%s%s", choices.length ? ", " : "", setting->key);
    problem_set(problem, "there is no key '%s'; choose from: %s", entry->key, choices.bytes);
    free(choices.bytes);
    return false;
}

/* A relative path starts at the file's folder, wherever the daemon was started. */
static char *resolve(const char *file, bool is_path, const char *value) {
    const char *slash = strrchr(file, '/');
    bool relative = is_path && *value && *value != '/';
    return xasprintf("%.*s%s", relative && slash ? (int)(slash + 1 - file) : 0, file, value);
}

/* Prefers the entry's own section, but also finds a key that is under the wrong one. NULL if there is none.
 */
static const Setting *find_setting(const IniEntry *entry) {
    const Setting *found = NULL;
    for (const Setting *setting = config_settings; setting < settings_end; setting++)
        if (text_equal(entry->key, setting->key) && (!found || text_equal(entry->section, setting->section)))
            found = setting;
    return found;
}

static bool apply_entry(ConfigReader *reader, const IniEntry *entry, Problem *problem) {
    if (!entry->key)
        return check_section(entry->section, problem);
    const Setting *setting = find_setting(entry);
    if (!setting)
        return refuse_key(entry, problem);
    if (!text_equal(entry->section, setting->section))
        return problem_set(problem, "'%s' is in the wrong place; put it under [%s]", entry->key,
                           setting->section);

    int *line = &reader->set_on_line[setting - config_settings];
    if (*line && setting->kind != &list_kind)
        return problem_set(problem, "'%s' is already set on line %d; keep one of the two", entry->key, *line);
    *line = entry->line;
    if (setting->kind == &command_kind && entry->lost_word)
        return problem_set(problem,
                           "%s: a word that starts with '#' or ';' begins a comment; put it in quotes, or "
                           "put a space after the mark if it is one",
                           entry->key);
    char *value = resolve(reader->path, setting->kind == &path_kind, entry->value);
    bool valid =
        check_unexpanded(setting, entry->value, problem) && set(reader->config, setting, value, problem);
    free(value);
    return valid || problem_set(problem, "%s: %s", entry->key, problem->text);
}

static bool locates_daemon(const IniEntry *entry) {
    const Setting *setting = find_setting(entry);
    return setting && text_equal(entry->section, setting->section) &&
           (setting->offset == offsetof(Config, listen) || setting->offset == offsetof(Config, token_file) ||
            setting->offset == offsetof(Config, state_dir) ||
            setting->offset == offsetof(Config, check_dir) || setting->offset == offsetof(Config, devices) ||
            setting->offset == offsetof(Config, expected_gpus));
}

static bool on_entry(const IniEntry *entry, void *context, Problem *problem) {
    ConfigReader *reader = context;
    if (reader->scope == CONFIG_LOCATION) {
        if (locates_daemon(entry) && !apply_entry(reader, entry, problem))
            log_warning("%s:%d: %s", reader->path, entry->line, problem->text);
        return true;
    }
    return (reader->scope == CONFIG_NOTIFY && !text_equal(entry->section, "notify")) ||
           apply_entry(reader, entry, problem);
}

bool config_read_file(Config *config, const char *path, ConfigScope scope, Problem *problem) {
    char *usual = paths_configuration("gpuvet.ini");
    ConfigReader reader = {.config = config, .path = path ? path : usual, .scope = scope};
    free(config->usual_check_dir);
    config->usual_check_dir = resolve(reader.path, true, "checks.d");
    bool absent = !path && access(usual, F_OK) < 0 && errno == ENOENT;
    bool valid = absent || ini_file_read(reader.path, on_entry, &reader, problem);
    free(usual);
    return valid;
}

void config_print(const Config *config, FILE *stream) {
    for (const Setting *setting = config_settings; setting < settings_end; setting++) {
        if (opens_section(setting))
            fprintf(stream, "%s[%s]\n", setting == config_settings ? "" : "\n", setting->section);
        TextList values = {0};
        setting->kind->show((const char *)config + setting->offset, &values);
        for (size_t i = 0; i < values.count; i++) {
            const char *value = values.items[i];
            const char *quote = !strpbrk(value, ";#") && !strchr("\"'", *value) ? ""
                                : strchr(value, '"')                            ? "'"
                                                                                : "\"";
            fprintf(stream, "%s%s = %s%s%s\n", setting->kind == &webhook_kind ? "# " : "", setting->key,
                    quote, value, quote);
        }
        text_list_clear(&values);
    }
}

/* The daemon's settings: defaults, then the configuration file, then flags. */
#pragma once

#include <stdio.h>

#include "common/model/share.h"
#include "settings/listen_address.h"
#include "settings/notify_settings.h"
#include "settings/window.h"

typedef struct {
    int64_t interval_ns, stagger_ns, jitter_ns;
} Timing;

typedef struct {
    int64_t interval_ns; /* 0: never */
    int64_t duration_ns, jobs;
    bool findings_fail, reduces_hangs;
} FuzzSettings;

typedef struct {
    int64_t interval_ns; /* 0: never */
    int64_t duration_ns;
} HuntSettings;

/* It owns its strings. */
typedef struct {
    ListenAddress listen;
    char *token_file; /* NULL for the one in the state directory */
    char *state_dir;
    int64_t cache_mib;
    char *devices;
    TextList checks;       /* globs; empty for all */
    char *known_defects;   /* NULL for the default folder */
    char *check_dir;       /* NULL for the next, which may be absent */
    char *usual_check_dir; /* checks.d beside the configuration file */
    char *label;
    Timing timing;
    DeepSettings deep;
    ShareMode share;
    int64_t watch_ns;                      /* between two readings of the counters; 0: never */
    int64_t timeout_ns, driver_timeout_ns; /* the first is 0 for each profile's own */
    int64_t expected_gpus;
    bool driver_faults_critical;
    FuzzSettings fuzz;
    HuntSettings hunt;
    NotifySettings notify;
} Config;

/* One thing that can be set, by `key` in `section` or by `--flag`. A secret has no flag. */
typedef struct Setting {
    const char *section, *key, *flag, *placeholder, *help;
    const struct SettingKind *kind;
    size_t offset;
} Setting;

enum { CONFIG_SETTING_COUNT = 33 };
extern const Setting config_settings[CONFIG_SETTING_COUNT];

/* Which settings to read. A running daemon keeps its old settings when its file gains an error, so the
 * commands must not stop at an error in a setting that they do not use. */
typedef enum {
    CONFIG_EVERYTHING,
    CONFIG_NOTIFY,   /* that section */
    CONFIG_LOCATION, /* what the command needs too; a wrong value is skipped with a warning */
} ConfigScope;

Config config_defaults(void);
void config_clear(Config *config);
/* `path` is NULL for gpuvet.ini in the configuration folder, which alone may be absent. After a problem,
 * `config` holds the lines before the wrong one. */
bool config_read_file(Config *config, const char *path, ConfigScope scope, Problem *problem);
/* Replaces what the file gave with a flag's values. The last one counts, unless the setting is a list. */
bool config_override(Config *config, const Setting *setting, const TextList *values, Problem *problem);
/* In the form of a configuration file. */
void config_print(const Config *config, FILE *stream);

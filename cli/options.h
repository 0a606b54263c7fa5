/* The flags of all commands. A command lists those that it takes, and what they mean to it. */
#pragma once

#include "common/model/profile.h"
#include "settings/flag_parser.h"

/* Zeroed, it stands for no flags. */
typedef struct {
    bool help, force, json, has_seed, wait, incidents, comparisons, anonymous, junit, reduce_hangs, undo;
    bool bisect, list, local;
    TextList checks, check_files, variants, excluded;
    const char *check_dir, *build_options, *label, *expect, *write_expectations, *json_file, *junit_file;
    Text devices; /* every --devices, joined by commas */
    const char *known_defects, *url, *config, *state_dir, *token_file, *file;
    const char *hold, *reason, *note, *outcome, *state, *entry, *against;
    const char *format, *from, *to, *old_file, *new_file, *output, *report;
    int64_t run, incident, limit, before, jobs, result; /* positive, or 0 */
    Profile profile;
    const char *node, *account_dir;
    bool taint;
    int64_t interval_ns;
    uint64_t seed;
    int64_t timeout_ns, duration_ns, for_ns, max_age_ns;
} Options;

/* Each is a Flag without its help, as in {FLAG_JSON, "Print JSON."}. */
#define FLAG_ACCOUNT_DIR "account-dir", "DIR", value_read_borrowed, offsetof(Options, account_dir)
#define FLAG_AGAINST "against", "FILE", value_read_borrowed, offsetof(Options, against)
#define FLAG_ANONYMOUS "anonymous", NULL, value_read_presence, offsetof(Options, anonymous)
#define FLAG_BEFORE "before", "NUMBER", options_read_number, offsetof(Options, before)
#define FLAG_BISECT "bisect", NULL, value_read_presence, offsetof(Options, bisect)
#define FLAG_BUILD_OPTIONS                                                                                   \
    "build-options", "TEXT", options_read_build_options, offsetof(Options, build_options)
#define FLAG_CHECK "check", "GLOB", options_read_checks, offsetof(Options, checks)
#define FLAG_CHECK_DIR "check-dir", "DIR", value_read_borrowed, offsetof(Options, check_dir)
#define FLAG_CHECK_FILE "file", "FILE", options_read_check_file, offsetof(Options, check_files)
#define FLAG_COMPARISONS "comparisons", NULL, value_read_presence, offsetof(Options, comparisons)
#define FLAG_CONFIG "config", "FILE", value_read_borrowed, offsetof(Options, config)
#define FLAG_DEVICES "devices", "SELECTOR", options_read_devices, offsetof(Options, devices)
#define FLAG_DURATION "duration", "DURATION", value_read_duration, offsetof(Options, duration_ns)
#define FLAG_ENTRY "entry", "NAME", value_read_borrowed, offsetof(Options, entry)
#define FLAG_EXCLUDE "exclude", "GLOB", options_read_pattern, offsetof(Options, excluded)
#define FLAG_EXPECT "expect", "FILE", value_read_borrowed, offsetof(Options, expect)
#define FLAG_FILE "file", "FILE", value_read_borrowed, offsetof(Options, file)
#define FLAG_FOR "for", "DURATION", value_read_duration, offsetof(Options, for_ns)
#define FLAG_FORCE "force", NULL, value_read_presence, offsetof(Options, force)
#define FLAG_FORMAT "format", "FORMAT", value_read_borrowed, offsetof(Options, format)
#define FLAG_FROM "from", "TIME", value_read_borrowed, offsetof(Options, from)
#define FLAG_HOLD "hold", "NAME", value_read_borrowed, offsetof(Options, hold)
#define FLAG_INCIDENT "incident", "NUMBER", options_read_number, offsetof(Options, incident)
#define FLAG_INCIDENTS "incidents", NULL, value_read_presence, offsetof(Options, incidents)
#define FLAG_INTERVAL "interval", "DURATION", value_read_duration, offsetof(Options, interval_ns)
#define FLAG_JOBS "jobs", "NUMBER", options_read_number, offsetof(Options, jobs)
#define FLAG_JSON "json", NULL, value_read_presence, offsetof(Options, json)
#define FLAG_JSON_FILE "json-file", "FILE", value_read_borrowed, offsetof(Options, json_file)
#define FLAG_JUNIT "junit", NULL, value_read_presence, offsetof(Options, junit)
#define FLAG_JUNIT_FILE "junit-file", "FILE", value_read_borrowed, offsetof(Options, junit_file)
#define FLAG_KNOWN_DEFECTS "known-defects", "DIR", value_read_borrowed, offsetof(Options, known_defects)
#define FLAG_LABEL "label", "TEXT", options_read_label, offsetof(Options, label)
#define FLAG_LIMIT "limit", "NUMBER", options_read_number, offsetof(Options, limit)
#define FLAG_LIST "list", NULL, value_read_presence, offsetof(Options, list)
#define FLAG_LOCAL "local", NULL, value_read_presence, offsetof(Options, local)
#define FLAG_MAX_AGE "max-age", "DURATION", value_read_duration, offsetof(Options, max_age_ns)
#define FLAG_NEW "new", "FILE", value_read_borrowed, offsetof(Options, new_file)
#define FLAG_NODE "node", "NAME", value_read_borrowed, offsetof(Options, node)
#define FLAG_NOTE "note", "TEXT", value_read_borrowed, offsetof(Options, note)
#define FLAG_OLD "old", "FILE", value_read_borrowed, offsetof(Options, old_file)
#define FLAG_OUTCOME "outcome", "OUTCOME", value_read_borrowed, offsetof(Options, outcome)
#define FLAG_OUTPUT "output", "DIR", value_read_borrowed, offsetof(Options, output)
#define FLAG_PROFILE "profile", "PROFILE", options_read_profile, offsetof(Options, profile)
#define FLAG_REASON "reason", "TEXT", value_read_borrowed, offsetof(Options, reason)
#define FLAG_REDUCE_HANGS "reduce-hangs", NULL, value_read_presence, offsetof(Options, reduce_hangs)
#define FLAG_REPORT "report", "DIR", value_read_borrowed, offsetof(Options, report)
#define FLAG_RESULT "result", "NUMBER", options_read_number, offsetof(Options, result)
#define FLAG_RUN "run", "NUMBER", options_read_number, offsetof(Options, run)
#define FLAG_SEED "seed", "NUMBER", options_read_seed, 0
#define FLAG_STATE "state", "STATE", value_read_borrowed, offsetof(Options, state)
#define FLAG_STATE_DIR "state-dir", "DIR", value_read_borrowed, offsetof(Options, state_dir)
#define FLAG_TAINT "taint", NULL, value_read_presence, offsetof(Options, taint)
#define FLAG_TIMEOUT "timeout", "DURATION", value_read_duration, offsetof(Options, timeout_ns)
#define FLAG_TO "to", "TIME", value_read_borrowed, offsetof(Options, to)
#define FLAG_TOKEN_FILE "token-file", "FILE", value_read_borrowed, offsetof(Options, token_file)
#define FLAG_UNDO "undo", NULL, value_read_presence, offsetof(Options, undo)
#define FLAG_URL "url", "URL", value_read_borrowed, offsetof(Options, url)
#define FLAG_VARIANT "variant", "GLOB", options_read_pattern, offsetof(Options, variants)
#define FLAG_WAIT "wait", NULL, value_read_presence, offsetof(Options, wait)
#define FLAG_WRITE_EXPECTATIONS                                                                              \
    "write-expectations", "FILE", value_read_borrowed, offsetof(Options, write_expectations)

ValueReader options_read_checks, options_read_devices, options_read_number, options_read_profile;
ValueReader options_read_build_options, options_read_check_file, options_read_label, options_read_pattern;
/* Its field is the whole Options. */
ValueReader options_read_seed;
void options_clear(Options *options);

/* The flags of all commands. A command lists those that it takes, and what they mean to it. */
#pragma once

#include "common/format/display.h"
#include "common/model/profile.h"

typedef enum {
    FLAG_NONE,
    FLAG_ANONYMOUS,
    FLAG_BEFORE,
    FLAG_CHECK,
    FLAG_COMPARISONS,
    FLAG_CONFIG,
    FLAG_DEVICES,
    FLAG_DURATION,
    FLAG_FILE,
    FLAG_FOR,
    FLAG_FORCE,
    FLAG_FORMAT,
    FLAG_FROM,
    FLAG_HOLD,
    FLAG_INCIDENT,
    FLAG_INCIDENTS,
    FLAG_JOBS,
    FLAG_JSON,
    FLAG_JUNIT,
    FLAG_KNOWN_DEFECTS,
    FLAG_LIMIT,
    FLAG_MAX_AGE,
    FLAG_NEW,
    FLAG_NOTE,
    FLAG_OLD,
    FLAG_OUTCOME,
    FLAG_OUTPUT,
    FLAG_PROFILE,
    FLAG_REASON,
    FLAG_REDUCE_HANGS,
    FLAG_REPORT,
    FLAG_RESULT,
    FLAG_RUN,
    FLAG_SEED,
    FLAG_STATE,
    FLAG_STATE_DIR,
    FLAG_TIMEOUT,
    FLAG_TO,
    FLAG_TOKEN_FILE,
    FLAG_URL,
    FLAG_WAIT,
} Flag;

/* A list of these ends with FLAG_NONE. */
typedef struct {
    Flag flag;
    const char *help;
} FlagUse;

/* Zeroed, it stands for no flags. */
typedef struct {
    bool help, force, json, has_seed, wait, incidents, comparisons, anonymous, junit, reduce_hangs;
    TextList checks;
    Text devices; /* every --devices, joined by commas */
    const char *known_defects, *url, *config, *state_dir, *token_file, *file;
    const char *hold, *reason, *note, *outcome, *state;
    const char *format, *from, *to, *old_file, *new_file, *output, *report;
    int64_t run, incident, limit, before, jobs, result; /* positive, or 0 */
    Profile profile;
    uint64_t seed;
    int64_t timeout_ns, duration_ns, for_ns, max_age_ns;
} Options;

/* `arguments` ends with NULL and must outlive the options. Bare arguments are the values of `operands`, in
 * order; that list ends with FLAG_NONE. */
bool options_parse(Options *options, const char *command, const FlagUse *uses, const Flag *operands,
                   char **arguments, Problem *problem);
void options_clear(Options *options);
/* " [NAME]" for the line of usage; nothing for FLAG_NONE. */
void options_describe_operand(Flag operand, Text *out);
void options_describe(const FlagUse *uses, Display display, Text *out);

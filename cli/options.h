/* The flags of all commands. A command lists those that it takes, and what they mean to it. */
#pragma once

#include "common/display.h"
#include "common/profile.h"

typedef enum {
    FLAG_NONE,
    FLAG_CHECK,
    FLAG_DEVICES,
    FLAG_DURATION,
    FLAG_JSON,
    FLAG_KNOWN_DEFECTS,
    FLAG_PROFILE,
    FLAG_SEED,
    FLAG_TIMEOUT,
    FLAG_URL,
} Flag;

/* A list of these ends with FLAG_NONE. */
typedef struct {
    Flag flag;
    const char *help;
} FlagUse;

/* Zeroed, it stands for no flags. */
typedef struct {
    bool help, json, has_seed;
    TextList checks;
    Text devices; /* every --devices, joined by commas */
    const char *known_defects, *url;
    Profile profile;
    uint64_t seed;
    int64_t timeout_ns, duration_ns;
} Options;

/* `arguments` ends with NULL and must outlive the options. */
bool options_parse(Options *options, const char *command, const FlagUse *uses, char **arguments,
                   Problem *problem);
void options_clear(Options *options);
void options_describe(const FlagUse *uses, Display display, Text *out);

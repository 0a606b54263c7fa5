/* All that the daemon reads at start, and again on SIGHUP: settings, known defects, checks and the token. */
#pragma once

#include "common/model/profile.h"
#include "runner/defects/known_defects.h"
#include "settings/daemon_flags.h"
#include "settings/token.h"

/* A reload changes its members in place, so pointers to them hold. */
typedef struct {
    int argc;
    char **argv;
    Config config;
    json_t *catalogue, *check_files;
    Problem wrong_checks;           /* about those of the files that are wrong; or empty */
    TextList checks[PROFILE_COUNT]; /* those that a run of each profile takes */
    KnownDefects *defects;
    char token[TOKEN_MAX_LENGTH + 1];
} Setup;

/* The steps of a start, in order. */
bool setup_read_settings(Setup *setup, DaemonMode *mode, Problem *problem);
bool setup_read_defects(Setup *setup, Problem *problem);
/* Needs the catalogue of built-in checks, and adds the user's. */
bool setup_select_checks(Setup *setup, Problem *problem);
/* Needs the state directory. */
bool setup_read_token(Setup *setup, Problem *problem);

/* The first profile that has the check; quick if none has. */
Profile setup_first_profile(const Setup *setup, const char *check);

/* Where `accept` writes its entries. The caller frees it. */
char *setup_accepted_folder(const Setup *setup);
/* Reads one more file of known defects. If it is wrong, it is removed and nothing changes. */
bool setup_add_defects(Setup *setup, const char *path, Problem *problem);

/* All of that again. On failure nothing changes. */
bool setup_reload(Setup *setup, Problem *problem);
void setup_clear(Setup *setup);

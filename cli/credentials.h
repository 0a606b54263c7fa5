/* The tokens with which a command may ask for a change. */
#pragma once

#include "cli/options.h"
#include "settings/config.h"

/* A machine may hold the files of several daemons, so there may be several to try. */
typedef struct {
    TextList tokens, origins; /* in step */
    Problem unreadable;       /* why a file that may be the right one was left out; or empty */
} Credentials;

/* Takes the token that the user names. Failing that, it searches this machine's usual places, unless `local`
 * is NULL. */
bool credentials_find(Credentials *credentials, const Options *options, const Config *local,
                      Problem *problem);
/* What to tell the user when the daemon took none of them. */
void credentials_explain_refusal(const Credentials *credentials, Problem *problem);
void credentials_clear(Credentials *credentials);

/* The latest lines of the kernel's log about a device, and how far the log has been read. Pure functions. */
#pragma once

#include "runner/signs/sign.h"

enum { SIGNS_KEPT = 20 };

typedef struct {
    Sign sign;     /* the latest */
    int64_t count; /* of those with its symptom and process */
} KeptSign;

/* A zeroed one knows nothing. */
typedef struct {
    char boot[40];
    int64_t next_sequence; /* the lines of that boot before this one have been counted */
    KeptSign *kept;        /* oldest first */
    size_t kept_count;
    int64_t totals[SIGN_KIND_COUNT];
} SignHistory;

/* True if it was of another boot. */
bool sign_history_begin_boot(SignHistory *history, const char *boot);
/* Gives the entry that it has joined or begun. */
const KeptSign *sign_history_add(SignHistory *history, const Sign *sign);
/* Adds a sentence for the last fault of a program within a day of `now`. */
void sign_history_add_notices(const SignHistory *history, int64_t now, TextList *notices);
void sign_history_clear(SignHistory *history);

/* An object with "signs", newest first, and "sign_counts". */
json_t *sign_history_to_json(const SignHistory *history);
json_t *sign_history_to_stored(const SignHistory *history);
SignHistory sign_history_from_stored(const json_t *json);

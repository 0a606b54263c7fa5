/* A sign: one thing that a card's counters or the kernel's log say about the card. */
#pragma once

#include "common/model/action.h"

typedef enum {
    SIGN_NOTE,    /* worth keeping, and no more */
    SIGN_PROGRAM, /* a program's fault, after which the card is tested */
    SIGN_DOUBT,   /* may be the card's fault: a warning until the card has passed */
    SIGN_FAULT,   /* the card needs the action */
    SIGN_RESET,   /* the card was reset, or with ACTION_REBOOT the machine */
    SIGN_KIND_COUNT,
} SignKind;

/* How a sign that lasts, such as a high temperature, compares with the reading before. */
typedef enum { SIGN_ONCE, SIGN_BEGINS, SIGN_GOES_ON, SIGN_ENDS } SignCourse;

/* It holds no pointers. */
typedef struct {
    SignKind kind;
    SignCourse course;
    Action action;
    char check[24], variant[24]; /* its symptom's, such as "hardware.xid" and "79" */
    char message[400];
    char process[32]; /* the name of the process that a line blames, or empty */
    int64_t pid;
    int64_t at; /* seconds since 1970 */
} Sign;

typedef struct {
    Sign *items;
    size_t count;
} Signs;

#define SIGN_CHECK_ECC "hardware.ecc"
#define SIGN_CHECK_REMAP "hardware.remap"
#define SIGN_CHECK_PCIE "hardware.pcie"
#define SIGN_VARIANT_LINK "link"
#define SIGN_WORKER_NAME "gpuvet-worker"

/* A driver may log a hang, and reset the card, some time after the worker has gone. */
enum { SIGN_AFTERMATH_SECONDS = 10 };

extern const char *const sign_kind_names[SIGN_KIND_COUNT];

/* Whether a test of all the card's memory bears on it. */
bool sign_is_of_memory(const Sign *sign);
/* Whether a worker that crashes or hangs could have caused it. */
bool sign_may_be_own_doing(const Sign *sign);
json_t *sign_to_json(const Sign *sign);
Sign sign_from_json(const json_t *json);

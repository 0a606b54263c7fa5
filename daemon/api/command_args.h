/* A command's body, read and checked, and its answer. */
#pragma once

#include "daemon/schedule/scheduler.h"
#include "daemon/state/setup.h"

enum {
    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_MANY = 429,
    HTTP_SERVER_ERROR = 500
};

/* A member that was not given is empty or 0. */
typedef struct {
    char devices[512], profile[16], hold[65], reason[256], note[512], entry[64];
    TextList checks;
    bool has_seed, undo, force, stop;
    const json_t *against; /* part of the body */
    uint64_t seed;
    int64_t incident, duration_ns; /* "duration" or "for" */
} CommandArgs;

/* One command, as it is carried out. */
typedef struct {
    Setup *setup;
    Scheduler *scheduler;
    Rig *rig;
    CommandArgs args;
    const json_t *recipe; /* of a replay */
    const char *only;     /* the id of the one device that is meant, or NULL */
    Moment now;
} CommandCall;

typedef struct {
    unsigned status;
    json_t *json;
} Answer;

/* `members` lists those allowed, as "hold, devices". Clear `args->checks` even after a failure. */
bool command_args_read(const json_t *body, const char *members, CommandArgs *args, Problem *problem);

/* With no selector, it means every device. */
bool command_means(const CommandCall *call, const RigDevice *device);

/* Takes `json`, an object, and adds the "message". */
Answer answer_with(unsigned status, json_t *json, const char *format, ...) PRINTF_LIKE(3, 4);
Answer answer_refusal(unsigned status, const char *format, ...) PRINTF_LIKE(2, 3);

/* A command's body, read and checked, and its answer. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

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
    char devices[512], profile[16], hold[65], reason[256], note[512];
    TextList checks;
    bool has_seed;
    uint64_t seed;
    int64_t incident, duration_ns; /* "duration" or "for" */
} CommandArgs;

typedef struct {
    unsigned status;
    json_t *json;
} Answer;

/* `members` lists those allowed, as "hold, devices". Clear `args->checks` even after a failure. */
bool command_args_read(const json_t *body, const char *members, CommandArgs *args, Problem *problem);

/* Takes `json`, an object, and adds the "message". */
Answer answer_with(unsigned status, json_t *json, const char *format, ...) PRINTF_LIKE(3, 4);
Answer answer_refusal(unsigned status, const char *format, ...) PRINTF_LIKE(2, 3);

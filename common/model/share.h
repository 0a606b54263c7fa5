/* When gpuvet may test a card beside another process, and the limits that it then keeps to. */
#pragma once

#include <stdint.h>

#include "common/util/json.h"

typedef enum { SHARE_NEVER, SHARE_IDLE, SHARE_ALWAYS, SHARE_MODE_COUNT } ShareMode;

extern const char *const share_mode_names[SHARE_MODE_COUNT];

/* A card needs so much free memory before a slice, and a slice ends if only half of that is left. */
#define SHARE_ROOM (INT64_C(2) << 30)
/* The most that one case of a slice allocates. */
#define SHARE_CASE_MEMORY (INT64_C(192) << 20)
enum {
    SHARE_IDLE_LOAD = 5,     /* percent; below this a card counts as idle */
    SHARE_SLICE_SECONDS = 20 /* after so long a slice starts no more checks */
};

/* Who uses a card, as one reading shows it. A number is negative if it cannot be read. */
typedef struct {
    bool is_known; /* anything at all could be read */
    bool in_use, exclusive;
    int64_t free_memory, load;
} CardUse;

/* Why that card cannot be tested beside its users now, or NULL. */
const char *share_obstacle(ShareMode mode, const CardUse *use);
json_t *card_use_to_json(const CardUse *use);
CardUse card_use_from_json(const json_t *json);

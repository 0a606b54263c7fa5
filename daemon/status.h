/* The rig as the API shows it. */
#pragma once

#include "daemon/rig.h"

/* Text that is kept from one rendering to the next. A zeroed one is empty. */
typedef struct {
    uint64_t revision;
    TextList settled; /* for each of the rig's devices, or NULL */
} StatusMemo;

json_t *status_to_json(const Rig *rig);
/* The same as a line of text, which the caller frees. Between revisions it is far quicker. */
char *status_to_line(const Rig *rig, StatusMemo *memo);
void status_memo_clear(StatusMemo *memo);
/* Only the rig's state and its reason. */
json_t *status_health_to_json(const Rig *rig, bool *healthy);
/* For a rig whose `set_aside` is given. The caller frees it. */
char *status_describe_set_aside(const Rig *rig);

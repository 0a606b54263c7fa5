/* All that the routes know of the daemon. */
#pragma once

#include "db/database.h"

typedef struct {
    /* Both answer from memory. The caller owns the JSON. */
    json_t *(*status)(void *context);
    json_t *(*health)(void *context, bool *healthy);
    void *context;
    json_t *catalogue;
    Database *database;
} Backend;

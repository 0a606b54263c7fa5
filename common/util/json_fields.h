/* Records to and from JSON, by a table of their members. */
#pragma once

#include <stddef.h>

#include "common/util/json.h"

typedef enum {
    FIELD_TEXT,    /* a char array; empty is null */
    FIELD_INTEGER, /* int64_t */
    FIELD_FLAG,    /* bool */
    FIELD_TIME,    /* int64_t seconds since 1970; 0 is null */
    FIELD_SEED,    /* uint64_t */
    FIELD_REAL,    /* double */
} FieldKind;

/* A table ends with a zeroed row. */
typedef struct {
    const char *name;
    FieldKind kind;
    size_t offset, size;
} Field;

/* The key is spelt out, since it is stored and must outlive a renamed member. */
#define FIELD(key, Record, member, kind)                                                                     \
    { key, FIELD_##kind, offsetof(Record, member), sizeof(((Record *)0)->member) }

json_t *fields_to_json(const Field *fields, const void *record);
/* A member that is absent, or of another type, becomes zero. */
void fields_from_json(const Field *fields, const json_t *json, void *record);

/* Helpers for jansson, whose own constructors fail on a driver's invalid UTF-8. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "common/util/text.h"

/* A cleaned string; NULL gives null. */
json_t *json_text(const char *string);
/* As json_text, but an empty string gives null too. */
json_t *json_text_or_null(const char *string);
/* "0x…": JavaScript would round a 64-bit number. */
json_t *json_hex(uint64_t value);
json_t *json_text_list(const TextList *list);
/* The string at `key`, or NULL. */
const char *json_get_text(const json_t *object, const char *key);
/* The same with "" for NULL, for text that is only shown. */
NEVER_NULL const char *json_get_text_or_empty(const json_t *object, const char *key);
/* The integer at `key`, or `fallback`. */
int64_t json_get_integer(const json_t *object, const char *key, int64_t fallback);
bool json_get_flag(const json_t *object, const char *key);
/* The index in `names` of the string at `key`; 0 if it is not among them. */
unsigned json_get_choice(const json_t *object, const char *key, const char *const *names, unsigned count);
/* The strings of the array at `key`. The caller clears the list. */
TextList json_get_text_list(const json_t *object, const char *key);
/* On one line. The caller frees it. */
char *json_to_line(const json_t *value);

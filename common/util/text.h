/* Growing strings, lists of them, and the cleaning of text that came from drivers and users. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/util/alloc.h"

/* A zeroed Text is empty. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Hands the string to the caller, who frees it, and leaves the Text empty. */
NEVER_NULL char *text_take(Text *text);

/* A copy in valid UTF-8. Bad bytes, and control characters but newline and tab, become U+FFFD. */
NEVER_NULL char *text_clean(const char *bytes, size_t length);
/* Cleans, joins lines, trims, and cuts between characters to fit `size`. */
void text_copy_line(char *line, size_t size, const char *string);
/* Cuts white space off both ends, in place. */
char *text_trim(char *string);
/* "s", unless it is one. */
const char *text_plural(size_t count);
/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* A zeroed list is empty. It owns its strings. */
typedef struct {
    char **items;
    size_t count;
} TextList;

void text_list_add(TextList *list, const char *string);
/* Adds each trimmed, non-empty piece of `string` between any of the separators. */
void text_list_split(TextList *list, const char *string, const char *separators);
bool text_list_has(const TextList *list, const char *string);
TextList text_list_copy(const TextList *list);
void text_list_clear(TextList *list);

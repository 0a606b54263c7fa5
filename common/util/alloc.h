/* Allocation that ends the process when memory runs out, so that callers need no error path. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xmalloc(size_t size);
NEVER_NULL void *xreallocarray(void *old, size_t count, size_t size);
/* NULL stays NULL. */
char *xstrdup(const char *text);
NEVER_NULL char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2);
NEVER_NULL char *xvasprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
/* Grows an array of `count` elements by a zeroed one. */
NEVER_NULL void *xgrow(void *array, size_t count, size_t size);

/* Appends a zeroed element to a heap array and gives its address. */
// NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may well be pointers
#define APPEND(array, count) ((array) = xgrow((array), (count), sizeof *(array)), &(array)[(count)++])

/* Lines for the log that say what they are about. Under systemd that becomes fields of the journal's entry.
 */
#pragma once

#include <stdint.h>

#include "common/util/text.h"

/* NULL and 0 stand for what does not apply. */
typedef struct {
    const char *device, *check;
    int64_t run, incident;
} Topic;

typedef struct {
    bool is_warning;
    char *line;
    TextList fields; /* NAME=VALUE */
} NewsItem;

/* A zeroed list is empty. */
typedef struct {
    NewsItem *items;
    size_t count;
} News;

void news_vadd(News *news, bool is_warning, Topic topic, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);
void news_add(News *news, bool is_warning, Topic topic, const char *format, ...) PRINTF_LIKE(4, 5);
bool news_has(const News *news, const char *line);
void news_log(const NewsItem *item);
void news_clear(News *news);

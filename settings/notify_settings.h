/* The [notify] section, which gpuvetd and `gpuvet notify-test` both read. A webhook's URL is secret, so no
 * error quotes it. */
#pragma once

#include <stdint.h>

#include "common/util/problem.h"
#include "common/util/text.h"

typedef enum { TARGET_COMMAND, TARGET_WEBHOOK, TARGET_COUNT } Target;

/* It owns its strings, which are NULL unless set. */
typedef struct {
    char *command, *webhook, *webhook_file;
    int64_t timeout_ns, first_retry_ns;
} NotifySettings;

NotifySettings notify_settings_defaults(void);
void notify_settings_clear(NotifySettings *settings);
/* Each checks a value and replaces `*setting` with a copy, or with NULL for "none". */
bool notify_settings_read_command(const char *value, char **setting, Problem *problem);
bool notify_settings_read_webhook(const char *value, char **setting, Problem *problem);
/* Once all is set: the URL in webhook_file, if there is one, becomes the webhook. */
bool notify_settings_load_file(NotifySettings *settings, Problem *problem);

bool notify_settings_has(const NotifySettings *settings, Target target);
/* "command" or "webhook" */
const char *notify_target_name(Target target);
/* Splits at blanks outside quotes. Nothing is expanded. */
bool notify_split_command(const char *line, TextList *words, Problem *problem);

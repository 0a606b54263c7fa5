#include "common/format/next_step_text.h"

#include <stdlib.h>

#include "common/model/action.h"

char *next_step_text(const json_t *subject, TextList *said) {
    const char *action = json_get_text_or_empty(subject, "action"),
               *advice = json_get_text_or_empty(subject, "advice"),
               *command = json_get_text_or_empty(subject, "command");
    if (!*action || text_equal(action, action_names[ACTION_NONE]))
        return xstrdup("");
    char *step =
        xasprintf("action: %s%s%s%s%s", action, *advice ? ". " : "", advice, *command ? "\n$ " : "", command);
    if (said && text_list_has(said, step)) {
        free(step);
        return xasprintf("action: %s, as above", action);
    }
    if (said)
        text_list_add(said, step);
    return step;
}

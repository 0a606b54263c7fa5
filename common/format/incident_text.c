#include "common/format/incident_text.h"

#include <inttypes.h>

char *incident_text_summary(const json_t *incident) {
    const char *variant = json_get_text_or_empty(incident, "variant");
    int64_t count = json_get_integer(incident, "count", 1);
    Text text = {0};
    text_printf(&text, "%s in %s", json_get_text_or_empty(incident, "outcome"),
                json_get_text_or_empty(incident, "check"));
    if (*variant)
        text_printf(&text, " (%s)", variant);
    if (count > 1)
        text_printf(&text, ", %" PRId64 " times", count);
    return text_take(&text);
}

char *incident_text_cause(const json_t *incident) {
    const json_t *cause = json_object_get(incident, "cause");
    Text text = {0};
    if (json_is_object(cause))
        text_printf(&text, "likely cause: %s (%s)", json_get_text_or_empty(cause, "kind"),
                    json_get_text_or_empty(cause, "reason"));
    return text_take(&text);
}

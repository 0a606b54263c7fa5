#include "common/model/selector.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool selector_validate(const char *selector, Problem *problem) {
    TextList terms = {0};
    text_list_split(&terms, selector, ",");
    bool valid = terms.count && !text_list_has(&terms, "!");
    text_list_clear(&terms);
    return valid ||
           problem_set(problem, "'%.60s' selects no devices; give gpu, all, or ids and name patterns",
                       selector);
}

static bool glob_matches(const char *pattern, const char *text) {
    return *text && fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static bool term_matches(const char *term, const Device *device) {
    if (strcasecmp(term, "all") == 0)
        return true;
    for (DeviceType type = 0; type < DEVICE_TYPE_COUNT; type++)
        if (strcasecmp(term, device_type_name(type)) == 0)
            return device->type == type;

    /* The daemon keeps a device's first id, which may come from a weaker key than it has now. */
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++) {
        char alias[DEVICE_ID_SIZE];
        device_id_for_key(device, device->keys[kind], alias);
        if (*device->keys[kind] && strcasecmp(term, alias) == 0)
            return true;
    }
    const char *uuid = strncasecmp(term, "GPU-", 4) == 0 ? term + 4 : term; /* as nvidia-smi prints it */
    return glob_matches(term, device->id) || glob_matches(uuid, device->uuid) ||
           glob_matches(term, device->pci) || glob_matches(term, device->name) ||
           strcasestr(device->name, term);
}

bool selector_matches(const char *selector, const Device *device) {
    TextList terms = {0};
    text_list_split(&terms, selector, ",");
    bool has_inclusion = false, included = false, excluded = false;
    for (size_t i = 0; i < terms.count; i++) {
        if (*terms.items[i] == '!') {
            excluded |= term_matches(text_trim(terms.items[i] + 1), device);
        } else {
            has_inclusion = true;
            included |= term_matches(terms.items[i], device);
        }
    }
    text_list_clear(&terms);
    return !excluded && (has_inclusion ? included : device->type == DEVICE_GPU);
}

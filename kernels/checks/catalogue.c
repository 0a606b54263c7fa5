#include "kernels/checks/catalogue.h"

#include <string.h>

#define CHECK(descriptor) extern const Check descriptor;
#include "kernels/checks/catalogue.def"
#undef CHECK

static const Check *const checks[] = {
#define CHECK(descriptor) &(descriptor),
#include "kernels/checks/catalogue.def"
#undef CHECK
};

const Check *catalogue_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (text_equal(checks[i]->name, name))
            return checks[i];
    return NULL;
}

json_t *catalogue_to_json(void) {
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const Check *check = checks[i];
        json_t *profiles = json_array();
        json_array_append_new(profiles, json_string(profile_name(check->from)));
        if (check->from == PROFILE_QUICK)
            json_array_append_new(profiles, json_string(profile_name(PROFILE_DEEP)));
        if (check->hunts)
            json_array_append_new(profiles, json_string(profile_name(PROFILE_HUNT)));
        json_array_append_new(list, json_pack("{ss ss% ss so}", "name", check->name, "family", check->name,
                                              strcspn(check->name, "."), "description", check->description,
                                              "profiles", profiles));
    }
    return list;
}

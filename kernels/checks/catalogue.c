#include "kernels/checks/catalogue.h"

#include <string.h>

#include "kernels/checks/support/file_check.h"

/* CHECK names a descriptor, and CHECK_FILE a .cl file that is the whole check. */
#define CHECK(descriptor) extern const Check descriptor;
#define CHECK_FILE(family, name)
#include "kernels/checks/catalogue.def"
#undef CHECK
#undef CHECK_FILE

typedef struct {
    const Check *check;
    const char *name, *file; /* of a file, which is read at its first use */
} Entry;

static Entry entries[] = {
#define CHECK(descriptor) {.check = &(descriptor)},
#define CHECK_FILE(family, base) {.name = #family "." #base, .file = #family "/" #base ".cl"},
#include "kernels/checks/catalogue.def"
#undef CHECK
#undef CHECK_FILE
};

static const Check *check_of(Entry *entry) {
    if (!entry->check)
        entry->check = file_check_open_built_in(entry->name, entry->file);
    return entry->check;
}

const Check *catalogue_find(const char *name) {
    for (Entry *entry = entries; entry < entries + COUNT_OF(entries); entry++)
        if (text_equal(entry->name ? entry->name : entry->check->name, name))
            return check_of(entry);
    return NULL;
}

json_t *catalogue_to_json(void) {
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        const Check *check = check_of(&entries[i]);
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

#include "runner/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

bool folder_list(const char *folder, const char *glob, TextList *paths) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (fnmatch(glob, entries[i]->d_name, FNM_CASEFOLD | FNM_PERIOD | FNM_EXTMATCH) == 0 &&
            *entries[i]->d_name != '.')
            *APPEND(paths->items, paths->count) = xasprintf("%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

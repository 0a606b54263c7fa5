#include "runner/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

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

FILE *folder_open_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}

bool folder_read_line(const char *path, char *line, size_t size) {
    char raw[256];
    FILE *file = folder_open_file(path);
    text_copy_line(line, size, file && fgets(raw, sizeof raw, file) ? raw : "");
    if (file)
        fclose(file);
    return *line;
}

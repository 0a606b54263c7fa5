#include "common/util/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool files_list(const char *folder, const char *glob, TextList *paths) {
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

FILE *files_open_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}

bool files_read_line(const char *path, char *line, size_t size) {
    char raw[256];
    FILE *file = files_open_regular(path);
    text_copy_line(line, size, file && fgets(raw, sizeof raw, file) ? raw : "");
    if (file)
        fclose(file);
    return *line;
}

void files_sync_folder_of(const char *path) {
    char *copy = xstrdup(path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(copy);
}

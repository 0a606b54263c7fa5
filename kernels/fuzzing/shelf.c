#include "kernels/fuzzing/shelf.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/finding.h"

void shelf_store(const char *folder, uint64_t seed, const char *device, const Result *fault) {
    char *path = xasprintf("%s/%s%s.json", folder, finding_file_stem(seed, fault->variant).text, device);
    char *draft = xasprintf("%s/.draft-%s", folder, device);
    mkdir(folder, 0700);
    if (json_dump_file(fault->evidence, draft, JSON_COMPACT) == 0)
        rename(draft, path);
    free(draft);
    free(path);
}

json_t *shelf_load(const char *folder, uint64_t seed, const char *device, const char *variant) {
    FindingStem stem = finding_file_stem(seed, variant);
    char *path = xasprintf("%s/%s%s.json", folder, stem.text, device);
    json_t *evidence = json_load_file(path, 0, NULL);
    DIR *entries = evidence ? NULL : opendir(folder);
    for (const struct dirent *entry; entries && !evidence && (entry = readdir(entries));)
        if (strncmp(entry->d_name, stem.text, strlen(stem.text)) == 0) {
            free(path);
            path = xasprintf("%s/%s", folder, entry->d_name);
            evidence = json_load_file(path, 0, NULL);
        }
    if (entries)
        closedir(entries);
    free(path);
    return evidence;
}

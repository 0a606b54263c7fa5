#include "kernels/fuzzing/shelf.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/finding.h"

static char *path_of(const Shelf *shelf, const char *variant, const char *suffix) {
    return xasprintf("%s/%s%s%s.json", shelf->folder, finding_file_stem(shelf->seed, variant).text,
                     shelf->device, suffix);
}

static void move_aside(const Shelf *shelf, const char *variant, const char *path) {
    json_t *earlier = json_load_file(path, 0, NULL);
    if (!earlier)
        return;
    char suffix[24];
    snprintf(suffix, sizeof suffix, ".%016" PRIx64, finding_case_hash(earlier));
    char *aside = path_of(shelf, variant, suffix);
    rename(path, aside);
    free(aside);
    json_decref(earlier);
}

void shelf_store(Shelf *shelf, const Result *fault) {
    if (!shelf->folder)
        return;
    char *path = path_of(shelf, fault->variant, "");
    char *draft = xasprintf("%s/.draft-%s", shelf->folder, shelf->device);
    mkdir(shelf->folder, 0700);
    if (json_dump_file(fault->evidence, draft, JSON_COMPACT) == 0) {
        if (!text_list_has(&shelf->stored, fault->variant)) {
            move_aside(shelf, fault->variant, path);
            text_list_add(&shelf->stored, fault->variant);
        }
        rename(draft, path);
    }
    free(draft);
    free(path);
}

static bool has_hash(const json_t *evidence, uint64_t case_hash) {
    return evidence && finding_case_hash(evidence) == case_hash;
}

json_t *shelf_load(const Shelf *shelf, const char *variant, uint64_t case_hash) {
    DIR *entries = shelf->folder ? opendir(shelf->folder) : NULL;
    if (!entries)
        return NULL;
    FindingStem stem = finding_file_stem(shelf->seed, variant);
    char *path = path_of(shelf, variant, "");
    json_t *best = json_load_file(path, 0, NULL);
    for (const struct dirent *entry; !has_hash(best, case_hash) && (entry = readdir(entries));) {
        if (strncmp(entry->d_name, stem.text, strlen(stem.text)) != 0)
            continue;
        free(path);
        path = xasprintf("%s/%s", shelf->folder, entry->d_name);
        json_t *other = json_load_file(path, 0, NULL);
        bool is_better = !best || has_hash(other, case_hash);
        json_decref(is_better ? best : other);
        if (is_better)
            best = other;
    }
    closedir(entries);
    free(path);
    return best;
}

void shelf_clear(Shelf *shelf) {
    text_list_clear(&shelf->stored);
}

#include "common/shelf.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/finding.h"

static char *path_of(const Shelf *shelf, const char *variant, const char *ending) {
    return xasprintf("%s/%s%s%s", shelf->folder, finding_file_stem(shelf->seed, variant).text, shelf->device,
                     ending);
}

static void move_aside(const Shelf *shelf, const char *variant, const char *path) {
    json_t *earlier = json_load_file(path, 0, NULL);
    if (!earlier)
        return;
    char *aside = path_of(shelf, variant, finding_file_ending(finding_case_hash(earlier)).text);
    rename(path, aside);
    free(aside);
    json_decref(earlier);
}

void shelf_store(Shelf *shelf, const Result *fault) {
    if (!shelf->folder)
        return;
    char *path = path_of(shelf, fault->variant, ".json");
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

/* Frees `path`. */
static json_t *load_if_it_is(char *path, uint64_t case_hash) {
    json_t *evidence = json_load_file(path, 0, NULL);
    free(path);
    if (finding_case_hash(evidence) == case_hash)
        return evidence;
    json_decref(evidence);
    return NULL;
}

json_t *shelf_load(const Shelf *shelf, const char *variant, uint64_t case_hash) {
    if (!shelf->folder)
        return NULL;
    /* The device's own come first, since cases without a hash all look alike. */
    json_t *evidence = load_if_it_is(path_of(shelf, variant, ".json"), case_hash);
    if (!evidence)
        evidence = load_if_it_is(path_of(shelf, variant, finding_file_ending(case_hash).text), case_hash);
    FindingStem stem = finding_file_stem(shelf->seed, variant);
    DIR *entries = evidence ? NULL : opendir(shelf->folder);
    for (const struct dirent *entry; entries && !evidence && (entry = readdir(entries));)
        if (strncmp(entry->d_name, stem.text, strlen(stem.text)) == 0)
            evidence = load_if_it_is(xasprintf("%s/%s", shelf->folder, entry->d_name), case_hash);
    if (entries)
        closedir(entries);
    return evidence;
}

void shelf_clear(Shelf *shelf) {
    text_list_clear(&shelf->stored);
}

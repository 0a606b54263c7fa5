#include "common/case/case_files.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/model/fuzz_result.h"
#include "common/util/random.h"

CaseFileStem case_file_stem(uint64_t seed, const char *variant) {
    CaseFileStem stem;
    snprintf(stem.text, sizeof stem.text, "%016" PRIx64 "-", hash_text(seed, variant));
    return stem;
}

CaseFileEnding case_file_ending(uint64_t case_hash) {
    CaseFileEnding ending;
    snprintf(ending.text, sizeof ending.text, ".%016" PRIx64 ".json", case_hash);
    return ending;
}

bool case_file_has_ending(const char *name) {
    size_t length = strlen(name), ending_length = strlen(case_file_ending(0).text);
    if (length < ending_length)
        return false;
    const char *ending = name + length - ending_length;
    return text_equal(ending, case_file_ending(strtoull(ending + 1, NULL, 16)).text);
}

static char *path_of(const CaseFiles *case_files, const char *variant, const char *ending) {
    return xasprintf("%s/%s%s%s", case_files->folder, case_file_stem(case_files->seed, variant).text,
                     case_files->device, ending);
}

static void move_aside(const CaseFiles *case_files, const char *variant, const char *path) {
    json_t *earlier = json_load_file(path, 0, NULL);
    if (!earlier)
        return;
    char *aside = path_of(case_files, variant, case_file_ending(fuzz_case_hash(earlier)).text);
    rename(path, aside);
    free(aside);
    json_decref(earlier);
}

void case_files_store(CaseFiles *case_files, const Result *fault) {
    if (!case_files->folder)
        return;
    char *path = path_of(case_files, fault->variant, ".json");
    char *draft = xasprintf("%s/.draft-%s", case_files->folder, case_files->device);
    mkdir(case_files->folder, 0700);
    if (json_dump_file(fault->evidence, draft, JSON_COMPACT) == 0) {
        if (!text_list_has(&case_files->stored, fault->variant)) {
            move_aside(case_files, fault->variant, path);
            text_list_add(&case_files->stored, fault->variant);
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
    if (fuzz_case_hash(evidence) == case_hash)
        return evidence;
    json_decref(evidence);
    return NULL;
}

json_t *case_files_load(const CaseFiles *case_files, const char *variant, uint64_t case_hash) {
    if (!case_files->folder)
        return NULL;
    /* The device's own come first, since cases without a hash all look alike. */
    json_t *evidence = load_if_it_is(path_of(case_files, variant, ".json"), case_hash);
    if (!evidence)
        evidence = load_if_it_is(path_of(case_files, variant, case_file_ending(case_hash).text), case_hash);
    CaseFileStem stem = case_file_stem(case_files->seed, variant);
    DIR *entries = evidence ? NULL : opendir(case_files->folder);
    for (const struct dirent *entry; entries && !evidence && (entry = readdir(entries));)
        if (strncmp(entry->d_name, stem.text, strlen(stem.text)) == 0)
            evidence = load_if_it_is(xasprintf("%s/%s", case_files->folder, entry->d_name), case_hash);
    if (entries)
        closedir(entries);
    return evidence;
}

void case_files_clear(CaseFiles *case_files) {
    text_list_clear(&case_files->stored);
}

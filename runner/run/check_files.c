#include "runner/run/check_files.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/case/check_file.h"
#include "common/model/profile.h"
#include "common/util/files.h"
#include "common/util/log.h"
#include "common/util/random.h"

/* Windows editors add ".txt" and hide it. */
#define CHECK_FILES "*.cl?(.txt)"
enum { MAX_FILES = 2048, MAX_TOTAL_MIB = 32 };

/* Returns the text as a JSON string, or NULL. */
static json_t *read_text(const char *path, Problem *problem) {
    errno = 0;
    FILE *stream = files_open_regular(path);
    char *bytes = xmalloc(CHECK_FILE_MAX_BYTES + 1);
    size_t size = stream ? fread(bytes, 1, CHECK_FILE_MAX_BYTES + 1, stream) : 0;
    json_t *text = NULL;
    if (!stream || ferror(stream))
        problem_set(problem, "%s: %s", path, errno ? strerror(errno) : "it is no regular file");
    else if (size > CHECK_FILE_MAX_BYTES)
        problem_set(problem, "%s: it is larger than %d MiB; use 'repeat', or split it", path,
                    CHECK_FILE_MAX_BYTES >> 20);
    else if (memchr(bytes, '\0', size) || !(text = json_stringn(bytes, size)))
        problem_set(problem, "%s: it is not UTF-8; save it as UTF-8, or convert it with iconv", path);
    if (stream)
        fclose(stream);
    free(bytes);
    return text;
}

static json_t *read_entry(const char *path) {
    Problem problem;
    json_t *text = read_text(path, &problem), *entry = json_pack("{so}", "path", json_text(path));
    CheckFile *file = text ? check_file_parse(path, json_string_value(text), &problem) : NULL;
    if (file) {
        json_object_set(entry, "text", text);
        json_object_set_new(entry, "description", json_text(file->name ? file->name : basename(path)));
    } else {
        json_object_set_new(entry, "problem", json_text(problem.text));
    }
    check_file_free(file);
    json_decref(text);
    return entry;
}

/* Globs ignore the case of letters, so names must differ in more than that. */
static json_t *find_namesake(json_t *files, const char *name) {
    const char *other;
    json_t *entry;
    json_object_foreach(files, other, entry) {
        if (strcasecmp(other, name) == 0)
            return entry;
    }
    return NULL;
}

/* Returns the size of its text. */
static size_t add_file(json_t *added, const char *path) {
    char *name = check_file_check_name(basename(path));
    json_t *entry = read_entry(path), *namesake = find_namesake(added, name);
    size_t size = json_string_length(json_object_get(entry, "text"));
    if (!namesake) {
        json_object_set(added, name, entry);
    } else if (!json_equal(json_object_get(namesake, "path"), json_object_get(entry, "path"))) {
        json_object_del(namesake, "text");
        json_object_set_new(namesake, "problem",
                            json_sprintf("%s and %s would both be the check %s; rename one",
                                         json_get_text(namesake, "path"), json_get_text(entry, "path"),
                                         name));
    }
    json_decref(entry);
    free(name);
    return size;
}

bool check_files_add(json_t *files, const TextList *paths, TextList *names, Problem *problem) {
    json_t *added = json_object(), *entry;
    size_t total = 0;
    bool fits = paths->count <= MAX_FILES;
    for (size_t i = 0; fits && i < paths->count; i++)
        fits = (total += add_file(added, paths->items[i])) <= (size_t)MAX_TOTAL_MIB << 20;
    const char *name;
    json_object_foreach(added, name, entry) {
        text_list_add(names, name);
        json_object_set(files, name, entry);
    }
    json_decref(added);
    return fits || problem_set(problem, "there are over %d check files, or over %d MiB of them", MAX_FILES,
                               MAX_TOTAL_MIB);
}

bool check_files_add_folder(json_t *files, const char *folder, bool may_be_absent, Problem *problem) {
    TextList all = {0}, paths = {0}, names = {0};
    if (!files_list(folder, "*", &all))
        return (may_be_absent && errno == ENOENT) ||
               problem_set(problem, "cannot read the checks in %s: %s; name a folder that can be read",
                           folder, strerror(errno));
    for (size_t i = 0; i < all.count; i++)
        if (fnmatch(CHECK_FILES, basename(all.items[i]), FNM_CASEFOLD | FNM_EXTMATCH) == 0)
            text_list_add(&paths, all.items[i]);
        else
            log_warning("%s is not read, since its name does not end in .cl", all.items[i]);
    bool added = check_files_add(files, &paths, &names, problem) ||
                 problem_set(problem, "%s: %s", folder, problem->text);
    text_list_clear(&all);
    text_list_clear(&paths);
    text_list_clear(&names);
    return added;
}

json_t *check_files_list(const json_t *files, const json_t *catalogue) {
    json_t *list = json_array(), *entry;
    size_t i;
    json_array_foreach(catalogue, i, entry) {
        if (!text_equal(json_get_text(entry, "family"), CUSTOM_FAMILY))
            json_array_append(list, entry);
    }
    const char *name;
    json_object_foreach((json_t *)files, name, entry) {
        json_t *problem = json_object_get(entry, "problem");
        json_array_append_new(
            list, json_pack("{ss ss sO s[ss] sO sO*}", "name", name, "family", CUSTOM_FAMILY, "description",
                            problem ? problem : json_object_get(entry, "description"), "profiles",
                            profile_name(PROFILE_QUICK), profile_name(PROFILE_DEEP), "file",
                            json_object_get(entry, "path"), "problem", problem));
    }
    return list;
}

size_t check_files_log_problems(const json_t *files, Problem *first) {
    size_t count = 0;
    const char *name;
    json_t *entry;
    json_object_foreach((json_t *)files, name, entry) {
        const char *problem = json_get_text(entry, "problem");
        if (problem)
            log_error("%s", problem);
        if (problem && !count++)
            problem_set(first, "%s", problem);
    }
    return count;
}

void check_files_note_hash(const json_t *files, Result *result) {
    const char *text = json_get_text(json_object_get(files, result->check), "text");
    if (text)
        json_object_set_new(result->evidence, "file_hash", json_hex(hash_text(0, text)));
}

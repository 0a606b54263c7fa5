#include "runner/defects/known_defects.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/case/check_file.h"
#include "common/util/embedded.h"
#include "common/util/files.h"
#include "common/util/log.h"
#include "common/util/paths.h"
#include "common/util/random.h"
#include "runner/defects/version_range.h"
#include "settings/ini_file.h"

#define UNADVERTISED_CHECKS "collective.unadvertised_*"
/* Windows editors add ".txt" and hide it. */
#define ENTRY_FILES "*.@(ini|conf)?(.txt)"

extern const EmbeddedFile shipped_defects[];

typedef struct {
    char *id, *file;
    int line;
    bool is_accepted;
    TextList drivers, devices, checks, variants,
        signatures; /* each list that is not empty must match the fault */
    uint64_t *output_hashes;
    size_t output_hash_count;
    VersionRange versions;
    bool has_versions;
    bool sometimes; /* the defect is intermittent, so a pass does not mean a fix */
    Text note;
} Defect;

struct KnownDefects {
    Defect *entries;
    size_t count;
    size_t first_of_file, shipped_count;
    bool is_expectations;
};

static bool start_entry(KnownDefects *defects, const IniEntry *header, Problem *problem) {
    for (size_t i = defects->first_of_file; i < defects->count; i++)
        if (text_equal(defects->entries[i].id, header->section))
            return problem_set(problem, "[%s] is already on line %d; give each entry its own name",
                               header->section, defects->entries[i].line);
    *APPEND(defects->entries, defects->count) =
        (Defect){.id = xstrdup(header->section), .line = header->line};
    return true;
}

static bool add_output_hashes(Defect *defect, const char *value, Problem *problem) {
    TextList hashes = {0};
    text_list_split(&hashes, value, ", \t");
    bool valid = true;
    for (size_t i = 0; valid && i < hashes.count; i++)
        valid = (strncasecmp(hashes.items[i], "0x", 2) == 0 &&
                 random_parse_seed(hashes.items[i], APPEND(defect->output_hashes, defect->output_hash_count),
                                   problem)) ||
                problem_set(problem, "'%.60s' is no hash; copy evidence.output_hash from the result",
                            hashes.items[i]);
    text_list_clear(&hashes);
    return valid;
}

static bool set_key(Defect *defect, const char *key, const char *value, Problem *problem) {
    const struct {
        const char *key, *separators;
        TextList *list;
    } lists[] = {{"driver", "", &defect->drivers},
                 {"device", "", &defect->devices},
                 {"check", ", \t", &defect->checks},
                 {"variant", ", \t", &defect->variants},
                 {"signature", ", \t", &defect->signatures}};
    if (!*value)
        return problem_set(problem, "'%s' has no value; give one, or remove the line", key);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (text_equal(key, lists[i].key)) {
            size_t before = lists[i].list->count;
            text_list_split(lists[i].list, value, lists[i].separators);
            if (*lists[i].separators && strpbrk(value, "\"'"))
                return problem_set(problem, "'%s' has quotes within its list; remove them", key);
            return lists[i].list->count > before ||
                   problem_set(problem, "'%s' names nothing; give a value, or remove the line", key);
        }
    if (text_equal(key, "note")) {
        text_printf(&defect->note, "%s%s", defect->note.length ? " " : "", value);
        return true;
    }
    if (text_equal(key, "output_hash"))
        return add_output_hashes(defect, value, problem);
    if (text_equal(key, "sometimes")) {
        defect->sometimes = strcasecmp(value, "yes") == 0;
        return defect->sometimes || strcasecmp(value, "no") == 0 ||
               problem_set(problem, "'sometimes' is yes or no, not '%.60s'", value);
    }
    if (!text_equal(key, "versions"))
        return problem_set(problem,
                           "there is no key '%s'; use driver, versions, device, check, variant, signature, "
                           "output_hash, sometimes or note",
                           key);
    if (defect->has_versions)
        return problem_set(problem, "'versions' is given twice; make a second entry for a second range");
    defect->has_versions = true;
    return version_range_parse(value, &defect->versions, problem);
}

static bool take_line(const IniEntry *entry, void *context, Problem *problem) {
    KnownDefects *defects = context;
    if (!entry->key)
        return start_entry(defects, entry, problem);
    if (defects->count == defects->first_of_file)
        return problem_set(problem, "'%s' stands before any entry; start one with a line such as [my-defect]",
                           entry->key);
    return set_key(&defects->entries[defects->count - 1], entry->key, entry->value, problem);
}

static bool has_signature(const Defect *defect, const char *signature) {
    for (size_t i = 0; i < defect->signatures.count; i++)
        if (strcasecmp(defect->signatures.items[i], signature) == 0)
            return true;
    return false;
}

bool known_defects_is_at_opening(const char *signature) {
    return fnmatch("@(*:open|error:clGet@(Platform|Device)*|error:clCreate@(Context|CommandQueue):*)",
                   signature, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static const char *why_invalid(const Defect *defect, bool is_expectation) {
    if (!defect->drivers.count)
        return "needs a driver: the name of the OpenCL platform";
    if (!defect->checks.count)
        return "needs a check";
    if (!defect->signatures.count)
        return "needs a signature: copy it from the result";
    if (!defect->note.length)
        return "needs a note that says what the defect is";
    if (has_signature(defect, SIGNATURE_UNEXPLAINED) && !defect->output_hash_count && !is_expectation)
        return "needs an output_hash, or it would hide any wrong answer: copy evidence.output_hash from the "
               "result";
    for (size_t i = 0; i < defect->signatures.count; i++)
        if (strpbrk(defect->signatures.items[i], "*?["))
            return "has a pattern for a signature; list each signature in full";
        else if (known_defects_is_at_opening(defect->signatures.items[i]))
            return "covers a failure to open the device, and would pass one that is never tested; leave such "
                   "a device out with --devices or the devices setting";
    return NULL;
}

static bool finish_file(KnownDefects *defects, const char *path, Problem *problem) {
    for (; defects->first_of_file < defects->count; defects->first_of_file++) {
        Defect *defect = &defects->entries[defects->first_of_file];
        defect->file = xstrdup(path);
        const char *why = why_invalid(defect, defects->is_expectations);
        if (why)
            return problem_set(problem, "%s:%d: [%s] %s", path, defect->line, defect->id, why);
    }
    return true;
}

static bool read_folder(KnownDefects *defects, const char *folder, bool may_be_absent, Problem *problem) {
    TextList paths = {0};
    if (!files_list(folder, "*", &paths))
        return (may_be_absent && errno == ENOENT) ||
               problem_set(problem, "cannot read the known defects in %s: %s; name a folder that can be read",
                           folder, strerror(errno));
    bool valid = true;
    for (size_t i = 0; valid && i < paths.count; i++)
        if (fnmatch(ENTRY_FILES, basename(paths.items[i]), FNM_CASEFOLD | FNM_EXTMATCH) == 0)
            valid = ini_file_read(paths.items[i], take_line, defects, problem) &&
                    finish_file(defects, paths.items[i], problem);
        else
            log_warning("%s is not read, since its name does not end in .ini or .conf", paths.items[i]);
    text_list_clear(&paths);
    return valid;
}

KnownDefects *known_defects_open(const char *folder, Problem *problem) {
    KnownDefects *defects = xcalloc(1, sizeof *defects);
    bool valid = true;
    for (const EmbeddedFile *file = shipped_defects; valid && file->name; file++)
        valid = ini_file_parse(file->name, file->bytes, file->size, take_line, defects, problem) &&
                finish_file(defects, file->name, problem);
    defects->shipped_count = defects->count;
    char *default_folder = paths_configuration("known-defects.d");
    valid = valid && read_folder(defects, folder ? folder : default_folder, !folder, problem);
    free(default_folder);
    if (valid)
        return defects;
    known_defects_close(defects);
    return NULL;
}

KnownDefects *known_defects_open_expectations(const char *path, Problem *problem) {
    KnownDefects *defects = xcalloc(1, sizeof *defects);
    defects->is_expectations = true;
    if (!path || (ini_file_read(path, take_line, defects, problem) && finish_file(defects, path, problem)))
        return defects;
    known_defects_close(defects);
    return NULL;
}

static bool names_a_check(const char *glob, const json_t *catalogue) {
    for (size_t i = 0; i < json_array_size(catalogue); i++)
        if (fnmatch(glob, json_get_text_or_empty(json_array_get(catalogue, i), "name"), FNM_CASEFOLD) == 0)
            return true;
    return false;
}

json_t *known_defects_list_unmatched(const KnownDefects *defects, const json_t *catalogue,
                                     bool ignores_custom) {
    json_t *list = json_array();
    for (const Defect *defect = defects->entries + defects->shipped_count;
         defect < defects->entries + defects->count; defect++)
        for (size_t i = 0; !defect->is_accepted && i < defect->checks.count; i++) {
            const char *glob = defect->checks.items[i];
            if (names_a_check(glob, catalogue) ||
                (ignores_custom && fnmatch(CUSTOM_FAMILY ".*", glob, FNM_CASEFOLD) == 0))
                continue;
            char *message =
                xasprintf("%s:%d: [%s] names '%s', which matches no check; `gpuvet checks` lists them",
                          defect->file, defect->line, defect->id, glob);
            json_array_append_new(
                list, json_pack("{so so}", "id", json_text(defect->id), "message", json_text(message)));
            free(message);
        }
    return list;
}

bool known_defects_add_accepted(KnownDefects *defects, const char *state_dir, Problem *problem) {
    char *folder = xasprintf("%s/" ACCEPTED_DEFECTS_FOLDER, state_dir);
    TextList paths = {0};
    bool readable = files_list(folder, ENTRY_FILES, &paths);
    for (size_t i = 0; readable && i < paths.count; i++)
        readable = access(paths.items[i], R_OK) == 0;
    if (!readable && errno == EACCES)
        log_warning("the accepted defects in %s do not count, since this user may not read them", folder);
    size_t first = defects->count;
    bool valid = !readable || read_folder(defects, folder, true, problem);
    for (size_t i = first; i < defects->count; i++)
        defects->entries[i].is_accepted = true;
    text_list_clear(&paths);
    free(folder);
    return valid;
}

json_t *known_defects_list_accepted(const KnownDefects *defects) {
    json_t *list = json_array();
    for (const Defect *defect = defects->entries; defect < defects->entries + defects->count; defect++)
        if (defect->is_accepted)
            json_array_append_new(list,
                                  json_pack("{so so so}", "id", json_text(defect->id), "note",
                                            json_text(defect->note.bytes), "file", json_text(defect->file)));
    return list;
}

void known_defects_replace(KnownDefects *defects, KnownDefects *newer) {
    KnownDefects older = *defects;
    *defects = *newer;
    *newer = older;
    known_defects_close(newer);
}

void known_defects_close(KnownDefects *defects) {
    if (!defects)
        return;
    for (size_t i = 0; i < defects->count; i++) {
        Defect *defect = &defects->entries[i];
        TextList *lists[] = {&defect->drivers, &defect->devices, &defect->checks, &defect->variants,
                             &defect->signatures};
        for (size_t list = 0; list < COUNT_OF(lists); list++)
            text_list_clear(lists[list]);
        free(defect->output_hashes);
        free(defect->note.bytes);
        free(defect->id);
        free(defect->file);
    }
    free(defects->entries);
    free(defects);
}

/* An empty list matches every text. */
static bool globs_match(const TextList *globs, const char *text) {
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], text ? text : "", FNM_CASEFOLD) == 0)
            return true;
    return !globs->count;
}

static bool covers(const Defect *defect, const Device *device, const char *check) {
    return globs_match(&defect->drivers, device->platform) && globs_match(&defect->devices, device->name) &&
           version_range_holds(&defect->versions, device->driver_version) &&
           globs_match(&defect->checks, check);
}

/* The hash is not compared for a crash or an error, which has no output, or where a fault model already
 * explains every wrong value. */
static bool output_matches(const Defect *defect, const Result *result) {
    if (result->outcome != OUTCOME_FAIL || !defect->output_hash_count)
        return true;
    if (!text_equal(result->signature, SIGNATURE_UNEXPLAINED) && has_signature(defect, SIGNATURE_UNEXPLAINED))
        return true;
    const char *text = json_get_text(result->evidence, "output_hash");
    for (size_t i = 0; text && i < defect->output_hash_count; i++)
        if (defect->output_hashes[i] == strtoull(text, NULL, 16))
            return true;
    return false;
}

void known_defects_mark(const KnownDefects *defects, const Device *device, Result *result) {
    /* A driver gives every unit the same code, so it cannot be the cause of a fault on some of them. */
    if (!defects || !result_is_new_fault(result) || !result->signature || result->units.count)
        return;
    for (size_t i = 0; i < defects->count; i++) {
        const Defect *defect = &defects->entries[i];
        if (covers(defect, device, result->check) && globs_match(&defect->variants, result->variant) &&
            has_signature(defect, result->signature) && output_matches(defect, result)) {
            result->known_id = xstrdup(defect->id);
            result->known_note = xstrdup(defect->note.bytes);
            return;
        }
    }
    /* A crash or a hang in these checks stays a fault, since a dying card can cause one in any kernel. */
    if (!defects->is_expectations && result->outcome == OUTCOME_FAIL &&
        fnmatch(UNADVERTISED_CHECKS, result->check, 0) == 0) {
        result->known_id = xstrdup(KNOWN_ID_UNADVERTISED);
        result->known_note = xstrdup("The driver builds this function without advertising it, so a wrong "
                                     "answer breaks no rule. Do not use the function with this driver.");
    }
}

void known_defects_list_covering(const KnownDefects *defects, const Device *device, const char *check,
                                 const char *variant, TextList *ids) {
    for (size_t i = 0; defects && i < defects->count; i++) {
        const Defect *defect = &defects->entries[i];
        if (!defect->sometimes && covers(defect, device, check) && globs_match(&defect->variants, variant) &&
            !text_list_has(ids, defect->id))
            text_list_add(ids, defect->id);
    }
}

static bool crashes_or_hangs(const Defect *defect) {
    for (size_t i = 0; i < defect->signatures.count; i++)
        if (fnmatch("@(crash|timeout):*", defect->signatures.items[i], FNM_CASEFOLD | FNM_EXTMATCH) == 0)
            return true;
    return false;
}

void known_defects_list_crashes(const KnownDefects *defects, const Device *device, const char *check,
                                json_t *list) {
    /* An expected crash must be tried, or its fix would never show. */
    for (size_t i = 0; defects && !defects->is_expectations && i < defects->count; i++) {
        const Defect *defect = &defects->entries[i];
        if (!crashes_or_hangs(defect) || !covers(defect, device, check))
            continue;
        char *reason = xasprintf(KNOWN_CRASH_REASON ", so it runs only in deep or when named (%s: %.300s)",
                                 defect->id, defect->note.bytes);
        for (size_t v = 0; v == 0 || v < defect->variants.count; v++)
            json_array_append_new(
                list,
                json_pack("[soo]", check, json_text(defect->variants.count ? defect->variants.items[v] : "*"),
                          json_text(reason)));
        free(reason);
    }
}

#include "daemon/state/fuzz_cases.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/case/case_files.h"
#include "common/model/fuzz_result.h"
#include "common/util/files.h"
#include "common/util/log.h"
#include "db/cases.h"
#include "db/history.h"

enum { KEPT_SECONDS = 15 * 24 * 3600 };

char *fuzz_cases_folder(const char *state_dir) {
    return xasprintf("%s/findings", state_dir);
}

/* The kernel of a finding or of an open incident. */
typedef struct {
    const char *device, *variant;
    uint64_t seed, case_hash;
    int64_t run;
} Need;

static void visit_needs(const Rig *rig, void (*visit)(Need need, void *context), void *context) {
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        const char *id = device->identity.device.id;
        const FuzzFindings *findings = &device->record.findings;
        for (size_t i = 0; i < findings->count; i++) {
            const FuzzFinding *finding = &findings->items[i];
            visit((Need){id, finding->id, finding->seed, finding->case_hash, finding->run}, context);
        }
    }
    const Incident *incident;
    for (size_t i = 0, count; (incident = incident_list_at(rig->incidents, NULL, i)); i++)
        for (const JudgedSymptom *each = incident_symptoms(incident, &count); count; each++, count--) {
            const SymptomFacts *facts = symptom_facts(each->symptom);
            if (facts->profile == PROFILE_FUZZ && symptom_is_open(each->symptom))
                visit((Need){facts->device, facts->variant, facts->seed, strtoull(facts->case_hash, NULL, 16),
                             facts->run},
                      context);
        }
}

static void add_pattern(Need need, void *patterns) {
    char *pattern = xasprintf("%s*%s", case_file_stem(need.seed, need.variant).text,
                              case_file_ending(need.case_hash).text);
    text_list_add(patterns, pattern);
    free(pattern);
}

TextList fuzz_cases_list_needed(const Rig *rig) {
    TextList needed = {0};
    visit_needs(rig, add_pattern, &needed);
    return needed;
}

typedef struct {
    const char *folder, *database;
    Sql sql; /* opened only if a kernel is missing */
} Restore;

static void store_from_history(Sql *sql, CaseFiles *case_files, Need need) {
    Run *run = history_read_run(sql, need.run, RUN_WITH_RESULTS);
    for (size_t i = 0; run && i < run->result_count; i++) {
        Result *result = &run->results[i];
        if (!text_equal(result->variant, need.variant))
            continue;
        int64_t owner;
        json_t *found = cases_read(sql, run, result, &owner);
        if (found && owner == result->id) {
            json_object_set(result->evidence, "case", found);
            case_files_store(case_files, result);
        }
        json_decref(found);
    }
    run_free(run);
}

static void restore_case(Need need, void *context) {
    Restore *restore = context;
    Sql *sql = &restore->sql;
    CaseFiles case_files = {.folder = restore->folder, .seed = need.seed, .device = need.device};
    json_t *kept = case_files_load(&case_files, need.variant, need.case_hash);
    if (!kept && (sql->connection || sql_open(sql, restore->database, SQL_READ_ONLY))) {
        sql_begin(sql, SQL_READ_ONLY);
        store_from_history(sql, &case_files, need);
        if (!sql_end(sql))
            log_error("cannot read the kernel of %s from run %" PRId64 ": %s", need.variant, need.run,
                      sql->problem.text);
    }
    json_decref(kept);
    case_files_clear(&case_files);
}

void fuzz_cases_restore(const Rig *rig, const char *state_dir, const char *database) {
    char *folder = fuzz_cases_folder(state_dir);
    Restore restore = {.folder = folder, .database = database};
    visit_needs(rig, restore_case, &restore);
    sql_close(&restore.sql);
    free(folder);
}

/* A device's latest file has no case hash in its name, so only the start of that name is compared. */
static bool fits(const char *name, const char *pattern) {
    return case_file_has_ending(name) ? fnmatch(pattern, name, 0) == 0
                                      : strncmp(name, pattern, strcspn(pattern, "*")) == 0;
}

void fuzz_cases_prune(const char *folder, const TextList *needed, int64_t now) {
    TextList paths = {0};
    files_list(folder, "*.json", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = strrchr(paths.items[i], '/') + 1;
        struct stat status;
        bool stays = lstat(paths.items[i], &status) < 0 || now - status.st_mtime < KEPT_SECONDS;
        for (size_t at = 0; at < needed->count; at++)
            stays |= fits(name, needed->items[at]);
        if (!stays)
            unlink(paths.items[i]);
    }
    text_list_clear(&paths);
}

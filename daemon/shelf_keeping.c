#include "daemon/shelf_keeping.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/finding.h"
#include "runner/folder.h"

enum { KEPT_SECONDS = 15 * 24 * 3600 };

char *shelf_folder(const char *state_dir) {
    return xasprintf("%s/findings", state_dir);
}

static void add_needed(TextList *needed, uint64_t seed, const char *variant, uint64_t case_hash) {
    char *pattern =
        xasprintf("%s*%s", finding_file_stem(seed, variant).text, finding_file_ending(case_hash).text);
    text_list_add(needed, pattern);
    free(pattern);
}

void shelf_list_needed(const Rig *rig, TextList *needed) {
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        const FindingList *findings = &device->dossier.findings;
        const Casebook *casebook = &device->dossier.casebook;
        for (size_t i = 0; i < findings->count; i++) {
            const Finding *finding = &findings->items[i];
            add_needed(needed, finding->seed, finding->id, finding->case_hash);
        }
        for (size_t i = 0; i < casebook->count; i++) {
            const Incident *incident = &casebook->incidents[i];
            if (text_equal(incident->check, FUZZ_CHECK))
                add_needed(needed, incident->seed, incident->variant, incident_case_hash(incident));
        }
    }
}

/* The name of a device's latest file does not say which case it holds, so the stem is enough for that. */
static bool fits(const char *name, const char *pattern) {
    return finding_file_has_ending(name) ? fnmatch(pattern, name, 0) == 0
                                         : strncmp(name, pattern, strcspn(pattern, "*")) == 0;
}

void shelf_prune(const char *folder, const TextList *needed, int64_t now) {
    TextList paths = {0};
    folder_list(folder, "*.json", &paths);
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

#include "daemon/shelf_keeping.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/finding.h"
#include "runner/folder.h"

enum { KEPT_SECONDS = 15 * 24 * 3600 };

char *shelf_folder(const char *state_dir) {
    return xasprintf("%s/findings", state_dir);
}

void shelf_list_needed(const Rig *rig, TextList *stems) {
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        const FindingList *findings = &device->dossier.findings;
        const Casebook *casebook = &device->dossier.casebook;
        for (size_t i = 0; i < findings->count; i++)
            text_list_add(stems, finding_file_stem(findings->items[i].seed, findings->items[i].id).text);
        for (size_t i = 0; i < casebook->count; i++)
            if (text_equal(casebook->incidents[i].check, FUZZ_CHECK))
                text_list_add(
                    stems,
                    finding_file_stem(casebook->incidents[i].seed, casebook->incidents[i].variant).text);
    }
}

void shelf_prune(const char *folder, const TextList *needed, int64_t now) {
    TextList paths = {0};
    folder_list(folder, "*.json", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = strrchr(paths.items[i], '/') + 1;
        struct stat status;
        bool stays = lstat(paths.items[i], &status) < 0 || now - status.st_mtime < KEPT_SECONDS;
        for (size_t at = 0; at < needed->count; at++)
            stays |= strncmp(name, needed->items[at], strlen(needed->items[at])) == 0;
        if (!stays)
            unlink(paths.items[i]);
    }
    text_list_clear(&paths);
}

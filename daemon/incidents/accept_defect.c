#include "daemon/incidents/accept_defect.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/random.h"
#include "runner/defects/known_defects.h"

static const char *obstacle_to(const Incident *incident, const Device *device) {
    const IncidentFacts *facts = incident_facts(incident);
    Cause cause;
    bool has_cause = incident_cause(incident, &cause);
    if (incident_is_wrong_answer(incident) && !has_cause)
        return "its reruns are not over; try again in a moment";
    if (has_cause && cause.kind == CAUSE_CARD)
        return "it looks like the card's fault and not the driver's; mend the card, then clear it";
    if (text_equal(facts->signature, SIGNATURE_MACHINE_DOWN))
        return "it took the machine down, and its quarantine is what keeps it from running; clear it";
    if (known_defects_is_at_opening(facts->signature))
        return "the device could not be opened, so an entry would pass it untested; mend it, or add !ID to "
               "the "
               "devices setting";
    if (!incident_repeats_every_time(incident))
        return "it has not repeated every time; wait for another run, or clear it";
    if (!text_equal(facts->driver, device_driver(device).text))
        return "it has not shown under the present driver";
    for (size_t i = 0; i < facts->failed_count; i++) {
        if (text_equal(facts->failed[i].signature, SIGNATURE_UNEXPLAINED) && !*facts->failed[i].output_hash)
            return "its wrong values follow no model and have no fixed hash, so an entry would hide a bad "
                   "card; clear it";
    }
    return NULL;
}

/* Whatever the file's syntax or a glob would take for more than text becomes `stand_in`. */
static void add_line(Text *text, const char *key, const char *value, const char *special, char stand_in) {
    Text line = {0};
    text_printf(&line, "%s = ", key);
    for (const char *at = value; *at; at++)
        text_append(&line, strchr(special, *at) || iscntrl((unsigned char)*at) ? &stand_in : at, 1);
    text_add(&line, "\n");
    if (*value && !strstr(text->bytes, line.bytes))
        text_add(text, line.bytes);
    free(line.bytes);
}

static void add_glob(Text *text, const char *key, const char *value) {
    add_line(text, key, value, "*[]()\\;#\"', ", '?');
}

/* From this release of the driver on: a range stays open until a fix is seen. */
static void add_versions(Text *text, const char *version) {
    version += strcspn(version, "0123456789");
    size_t length = strspn(version, "0123456789");
    if (version[length] == '.' && isdigit((unsigned char)version[length + 1]))
        length += 1 + strspn(version + length + 1, "0123456789");
    if (length && length < 10)
        text_printf(text, "versions = %.*s..\n", (int)length, version);
}

bool accept_defect_draft(const Incident *incident, const Device *device, const char *note, DefectEntry *entry,
                         Problem *problem) {
    const IncidentFacts *facts = incident_facts(incident);
    const char *obstacle = obstacle_to(incident, device);
    if (obstacle)
        return problem_set(problem, "incident %" PRId64 " cannot be a known defect: %s", facts->id, obstacle);
    Text body = {0};
    text_add(&body, "");
    add_line(&body, "driver", device->platform, "*[]\\;#\"'", '?');
    add_versions(&body, device->driver_version);
    add_glob(&body, "check", facts->check);
    bool by_variant = true;
    for (size_t i = 0; i < facts->failed_count; i++)
        by_variant &= *facts->failed[i].variant != '\0';
    for (size_t i = 0; by_variant && i < facts->failed_count; i++)
        add_glob(&body, "variant", facts->failed[i].variant);
    for (size_t i = 0; i < facts->failed_count; i++)
        add_glob(&body, "signature", facts->failed[i].signature);
    for (size_t i = 0; i < facts->failed_count; i++)
        add_glob(&body, "output_hash", facts->failed[i].output_hash);
    /* The same on every rig, so that copies of one entry have one name. */
    snprintf(entry->id, sizeof entry->id, "%.38s-%08" PRIx64, facts->check, hash_text(0, body.bytes) >> 32);
    char *words = xasprintf("Accepted under %s: %s", facts->driver, note && *note ? note : facts->message);
    add_line(&body, "note", words, ";#", ',');
    entry->text = xasprintf("[%s]\n%s", entry->id, body.bytes);
    free(words);
    free(body.bytes);
    return true;
}

char *accept_defect_write(const DefectEntry *entry, const char *folder, Problem *problem) {
    /* Hidden until it is whole: half an entry would keep the daemon from starting. */
    char *path = xasprintf("%s/%s.ini", folder, entry->id), *draft = xasprintf("%s/.draft", folder);
    mkdir(folder, 0755);
    FILE *file = fopen(draft, "we");
    bool written = file && fputs(entry->text, file) >= 0 && fflush(file) == 0 && fsync(fileno(file)) == 0;
    written = file && fclose(file) == 0 && written && rename(draft, path) == 0;
    if (!written) {
        problem_set(problem, "cannot write %s: %s; check the disk and its free space", path, strerror(errno));
        free(path);
    }
    free(draft);
    return written ? path : NULL;
}

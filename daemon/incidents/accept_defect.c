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

/* The note keeps every character: it is quoted, in as many lines as its quotes and its length need. The
 * reader joins lines with a space, so a line ends at one. Not every build of inih takes long lines. */
static void add_note(Text *text, const char *note) {
    enum { LONGEST_PIECE = 160 };
    for (note += strspn(note, " "); *note; note += strspn(note, " ")) {
        size_t length = 0;
        for (size_t end = 0; note[end];) {
            end += strspn(note + end, " ");
            end += strcspn(note + end, " ");
            if (length && (end > LONGEST_PIECE || (memchr(note, '"', end) && memchr(note, '\'', end))))
                break;
            length = end;
        }
        char quote = memchr(note, '"', length) ? '\'' : '"';
        text_printf(text, "note = %c", quote);
        /* Only a single word with both kinds of quote has this one in it. */
        for (; length; length--, note++)
            *note == quote ? text_add(text, "’") : text_append(text, note, 1);
        text_printf(text, "%c\n", quote);
    }
}

DefectEntry accept_defect_draft(const Symptom *symptom, const Device *device, const char *note,
                                bool only_this_model) {
    const SymptomFacts *facts = symptom_facts(symptom);
    DefectEntry entry;
    Text body = {0};
    text_add(&body, "");
    add_line(&body, "driver", device->platform, "*[]\\;#\"'", '?');
    add_versions(&body, device->driver_version);
    if (only_this_model)
        add_line(&body, "device", device->name, "*[]\\;#\"'", '?');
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
    snprintf(entry.id, sizeof entry.id, "%.38s-%08" PRIx64, facts->check, hash_text(0, body.bytes) >> 32);
    char *words = xasprintf("Accepted under %s: %s", facts->driver, *note ? note : facts->message);
    add_note(&body, words);
    entry.text = xasprintf("[%s]\n%s", entry.id, body.bytes);
    free(words);
    free(body.bytes);
    return entry;
}

char *accept_defect_write(const DefectEntry *entry, const char *folder, Problem *problem) {
    /* Hidden until it is whole: half an entry would keep the daemon from starting. */
    char *path = xasprintf("%s/%s.ini", folder, entry->id), *draft = xasprintf("%s/.draft", folder);
    /* Whatever the umask, since any user's `gpuvet run` reads the entries. */
    if (mkdir(folder, 0755) == 0)
        chmod(folder, 0755);
    FILE *file = fopen(draft, "we");
    bool written = file && fchmod(fileno(file), 0644) == 0 && fputs(entry->text, file) >= 0 &&
                   fflush(file) == 0 && fsync(fileno(file)) == 0;
    written = file && fclose(file) == 0 && written && rename(draft, path) == 0;
    if (!written) {
        problem_set(problem, "cannot write %s: %s; check the disk and its free space", path, strerror(errno));
        free(path);
    }
    free(draft);
    return written ? path : NULL;
}

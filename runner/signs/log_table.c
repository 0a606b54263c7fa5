#include "runner/signs/log_table.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/embedded.h"

extern const EmbeddedFile log_table_files[];

enum { COLUMN_LINES, COLUMN_SYMPTOM, COLUMN_KIND, COLUMN_ACTION, COLUMN_MEANING, COLUMN_COUNT };

typedef struct {
    TextList patterns;
    Sign sign; /* with the row's meaning as its message */
} Row;

struct LogTable {
    Row *rows;
    size_t count;
};

/* The table is compiled in, and a test reads each row, so a wrong word is a bug. */
static unsigned index_of(const char *word, const char *const *names, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (text_equal(word, names[i]))
            return i;
    abort();
}

static Row read_row(char *const *cells) {
    Row row = {.sign = {.kind = index_of(cells[COLUMN_KIND], sign_kind_names, SIGN_KIND_COUNT),
                        .action = index_of(cells[COLUMN_ACTION], action_names, ACTION_COUNT)}};
    char *variant = cells[COLUMN_SYMPTOM], *check = strsep(&variant, " ");
    text_list_split(&row.patterns, cells[COLUMN_LINES], "`");
    text_copy_line(row.sign.check, sizeof row.sign.check, check);
    text_copy_line(row.sign.variant, sizeof row.sign.variant, variant ? variant : "");
    text_copy_line(row.sign.message, sizeof row.sign.message, cells[COLUMN_MEANING]);
    return row;
}

LogTable *log_table_open(void) {
    LogTable *table = xcalloc(1, sizeof *table);
    TextList lines = {0};
    text_list_split(&lines, log_table_files->bytes, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        TextList cells = {0};
        text_list_split(&cells, lines.items[i], "|");
        if (cells.count == COLUMN_COUNT && *cells.items[COLUMN_LINES] == '`')
            *APPEND(table->rows, table->count) = read_row(cells.items);
        text_list_clear(&cells);
    }
    text_list_clear(&lines);
    return table;
}

void log_table_close(LogTable *table) {
    for (size_t i = 0; i < table->count; i++)
        text_list_clear(&table->rows[i].patterns);
    free(table->rows);
    free(table);
}

/* Gives the text that patterns are for, which the caller frees; or NULL. Each form is matched from the start
 * of the line, since a user chooses the names of processes, and those appear in other lines. */
static char *take_address(const char *message, LogSubject *subject, char xid[8]) {
    char source[32] = "NVRM", address[16];
    int end = 0;
    /* Under MIG the instance follows the address, as in "(PCI:0000:01:00 GPU-I:05)". */
    if (sscanf(message, "NVRM: Xid (PCI:%15[0-9a-f:.]): %7[0-9]", address, xid) != 2 &&
        sscanf(message, "NVRM: Xid (PCI:%15[0-9a-f:.] %*[^)]): %7[0-9]", address, xid) != 2 &&
        sscanf(message, "NVRM: GPU %15[0-9a-f:.]%n", address, &end) != 1 &&
        sscanf(message, "%31[a-z0-9_-] %15[0-9a-f:.]%n", source, address, &end) != 2)
        return NULL;
    size_t length = strlen(address);
    if (!*xid && (address[--length] != ':' || message[end] != ' '))
        return NULL;
    address[length] = '\0';
    snprintf(subject->address, sizeof subject->address, "%.13s%s", address, strchr(address, '.') ? "" : ".0");
    subject->is_bridge = text_equal(source, "pcieport");
    return *xid ? xasprintf("Xid %s", xid) : xasprintf("%s:%s", source, message + end);
}

static void find_process(const char *message, Sign *sign) {
    char pid[11] = "", name[sizeof sign->process] = "";
    const char *nvidia = strstr(message, "pid="), *amd = strstr(message, "rocess "),
               *intel = strstr(message, " in ");
    if (amd && strncmp(amd, "rocess information: process ", strlen("rocess information: process ")) == 0)
        amd += strlen("rocess information: p");
    if (nvidia)
        (void)sscanf(nvidia, "pid=%10[0-9], name=%31[^,]", pid, name);
    else if (amd)
        (void)sscanf(amd, "rocess %31s pid %10[0-9]", name, pid);
    else if (intel)
        (void)sscanf(intel, " in %31[^[][%10[0-9]", name, pid);
    sign->pid = strtoll(pid, NULL, 10);
    text_copy_line(sign->process, sizeof sign->process, sign->pid ? name : "");
}

static const Row *find_row(const LogTable *table, const char *text) {
    for (const Row *row = table->rows; text && row < table->rows + table->count; row++)
        for (size_t i = 0; i < row->patterns.count; i++)
            if (fnmatch(row->patterns.items[i], text, 0) == 0)
                return row;
    return NULL;
}

bool log_table_match(const LogTable *table, const char *message, Sign *sign, LogSubject *subject) {
    char xid[8] = "", *text = take_address(message, subject, xid);
    const Row *row = find_row(table, text);
    free(text);
    if (!row)
        return false;
    *sign = row->sign;
    char *words = xasprintf("%s: %s", row->sign.message, message);
    text_copy_line(sign->message, sizeof sign->message, words);
    free(words);
    if (*xid)
        text_copy_line(sign->variant, sizeof sign->variant, xid);
    find_process(message, sign);
    return true;
}

bool log_subject_covers(const LogSubject *subject, const Device *device, const TextList *path) {
    if (subject->is_bridge)
        return text_list_has(path, subject->address);
    /* A card's functions, such as its sound and its partitions, are all the one card. */
    return *device->pci && strncmp(subject->address, device->pci, strlen(device->pci) - 1) == 0;
}

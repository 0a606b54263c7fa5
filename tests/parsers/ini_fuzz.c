/* An INI file reads the same however it was saved, loses no line, and names the one that is wrong. */
#include "tests/parsers/fuzz.h"

#include <ctype.h>

#include "settings/ini_file.h"

const size_t fuzz_rounds = 5000;

#define BOM "\xef\xbb\xbf"

typedef struct {
    Text entries;  /* with their lines */
    Text restyled; /* the same on the same lines, in upper case, quotes and blanks */
    int line;
    char *section;
    bool valid;
    Problem problem;
} Reading;

static void restyle(Reading *reading, const IniEntry *entry) {
    for (; reading->line < entry->line; reading->line++)
        text_add(&reading->restyled, "\n");
    char *name = fuzz_upper_case(entry->key ? entry->key : entry->section);
    if (entry->key) {
        const char *quote = !strchr(entry->value, '"') ? "\"" : !strchr(entry->value, '\'') ? "'" : "";
        text_printf(&reading->restyled, "\t%s\xc2\xa0=  %s%s%s ; remark", name, quote, entry->value, quote);
    } else {
        text_printf(&reading->restyled, " [ %s\t] # remark", name);
    }
    free(name);
}

static bool note_entry(const IniEntry *entry, void *context, Problem *problem __attribute__((unused))) {
    Reading *reading = context;
    if (!entry->key) {
        free(reading->section);
        reading->section = xstrdup(entry->section);
    }
    REQUIRE(text_equal(entry->section, reading->section) && (!entry->key || *entry->key));
    text_printf(&reading->entries, "%d\n%s\n%s\n%s\n", entry->line, entry->section,
                entry->key ? entry->key : "", entry->key ? entry->value : "");
    restyle(reading, entry);
    return true;
}

static Reading read_text(const char *bytes, size_t size) {
    Reading reading = {.line = 1, .section = xstrdup("")};
    text_add(&reading.entries, "\n");
    text_add(&reading.restyled, "");
    reading.valid = ini_file_parse("f", bytes, size, note_entry, &reading, &reading.problem);
    return reading;
}

static void clear_reading(Reading *reading) {
    free(reading->entries.bytes);
    free(reading->restyled.bytes);
    free(reading->section);
}

static void require_same(const Reading *expected, bool valid, const Text *file) {
    Reading reading = read_text(file->bytes, file->length);
    REQUIRE(reading.valid == valid && text_equal(reading.entries.bytes, expected->entries.bytes));
    REQUIRE(valid || text_equal(reading.problem.text, expected->problem.text));
    clear_reading(&reading);
}

static Text saved_on_windows(const uint8_t *data, size_t size) {
    Text file = {0};
    text_add(&file, BOM);
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n' || data[i] == '\r')
            text_add(&file, " \r\n");
        else
            text_append(&file, (const char *)data + i, 1);
        i += data[i] == '\r' && i + 1 < size && data[i + 1] == '\n';
    }
    return file;
}

/* Every line that starts with a letter or a bracket gave an entry, and a value with no quote or comment is
 * whole. */
static void require_every_line(const Reading *reading, const char *windows_file) {
    char *copy = xstrdup(windows_file + strlen(BOM)), *rest = copy;
    int number = 1;
    for (char *line; (line = strsep(&rest, "\n")); number++) {
        line = text_trim(line);
        if (!isalpha((unsigned char)*line) && *line != '[')
            continue;
        char *mark = xasprintf("\n%d\n", number);
        const char *entry = strstr(reading->entries.bytes, mark);
        REQUIRE(entry);
        free(mark);
        if (*line == '[' || strpbrk(line, "\"';#\xc2"))
            continue;
        mark = xasprintf("\n%s\n", text_trim(strpbrk(line, "=:") + 1));
        REQUIRE(strstr(entry, mark));
        free(mark);
    }
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Reading reading = read_text((const char *)data, size);
    Text windows = saved_on_windows(data, size);
    require_same(&reading, reading.valid, &windows);
    require_same(&reading, true, &reading.restyled);
    if (reading.valid)
        require_every_line(&reading, windows.bytes);
    else
        REQUIRE(fuzz_is_message(&reading.problem) && strncmp(reading.problem.text, "f:", 2) == 0 &&
                strtol(reading.problem.text + 2, NULL, 10) >= reading.line);
    free(windows.bytes);
    clear_reading(&reading);
    return 0;
}

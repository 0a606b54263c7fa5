#include "report/template.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/embedded.h"

extern const EmbeddedFile report_templates[];

#define SECTION_MARK "//@ "
#define SLOT_MARK "@@"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *next_line(const char *line) {
    return line + strcspn(line, "\n") + (strchr(line, '\n') != NULL);
}

static char *name_after(const char *line, const char *mark) {
    return xasprintf("%.*s", (int)strcspn(line + strlen(mark), "\n"), line + strlen(mark));
}

void template_set(json_t *slots, const char *name, Text *text) {
    if (text->length)
        json_object_set_new(slots, name, json_string_nocheck(text->bytes));
    free(text_take(text));
}

static void add_slot(Text *out, const char *line, const json_t *slots) {
    char *name = name_after(line, SLOT_MARK);
    const char *value = json_get_text_or_empty(slots, name);
    text_add(out, value);
    if (*value && value[strlen(value) - 1] != '\n')
        text_add(out, "\n");
    free(name);
}

void template_add(Text *out, const char *file, const char *section, const json_t *slots) {
    char *head = xasprintf(SECTION_MARK "%s\n", section);
    const char *line = next_line(strstr(embedded_find(report_templates, file)->bytes, head));
    for (; *line && !starts_with(line, SECTION_MARK); line = next_line(line))
        if (starts_with(line, SLOT_MARK))
            add_slot(out, line, slots);
        else
            text_append(out, line, (size_t)(next_line(line) - line));
    free(head);
}

static bool is_in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Past a comment, a literal, a name or else one character. */
static const char *skip_token(const char *at) {
    const char *close = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    if (close)
        return close + 2;
    if (*at == '"' || *at == '\'') {
        char quote = *at++;
        while (*at && *at != quote)
            at += *at == '\\' && at[1] ? 2 : 1;
        return at + (*at != '\0');
    }
    const char *end = at;
    while (is_in_name(*end))
        end++;
    return end > at ? end : at + 1;
}

typedef struct {
    char *name;
    Text text;
    bool needed;
} Section;

static void mark_used(Section *sections, size_t count, const char *code) {
    for (const char *at = code; at && *at; at = skip_token(at))
        for (size_t i = 0; i < count && isalpha((unsigned char)*at); i++)
            sections[i].needed |=
                starts_with(at, sections[i].name) && !is_in_name(at[strlen(sections[i].name)]);
}

void template_add_needed(Text *out, const char *file, const char *const *roots, size_t root_count,
                         const json_t *slots) {
    Section *sections = NULL;
    size_t count = 0;
    for (const char *line = embedded_find(report_templates, file)->bytes; *line; line = next_line(line))
        if (starts_with(line, SECTION_MARK))
            APPEND(sections, count)->name = name_after(line, SECTION_MARK);
    for (size_t i = 0; i < count; i++)
        for (size_t root = 0; root < root_count; root++)
            sections[i].needed |= text_equal(sections[i].name, roots[root]);
    /* C defines a name before its use, so one pass from the end finds them all. */
    for (size_t i = count; i-- > 0;)
        if (sections[i].needed) {
            template_add(&sections[i].text, file, sections[i].name, slots);
            mark_used(sections, i, sections[i].text.bytes);
        }
    for (size_t i = 0; i < count; i++) {
        if (sections[i].text.length)
            text_add(out, sections[i].text.bytes);
        free(sections[i].text.bytes);
        free(sections[i].name);
    }
    free(sections);
}

char *template_render(const char *file, const char *section, const TemplatePart *parts,
                      const json_t *subject) {
    json_t *slots = json_object();
    Text text = {0};
    for (const TemplatePart *part = parts; part->slot; part++) {
        part->add(&text, subject);
        template_set(slots, part->slot, &text);
    }
    template_add(&text, file, section, slots);
    json_decref(slots);
    return text_take(&text);
}

#include "common/format/display.h"

#include <locale.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { NARROWEST_PARAGRAPH = 20 };

static const char *const style_codes[] = {
    [STYLE_BOLD] = "1", [STYLE_DIM] = "2", [STYLE_GOOD] = "32", [STYLE_WARNING] = "33", [STYLE_BAD] = "1;31",
};

static locale_t utf8_locale;

static void open_utf8_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* wcwidth knows only ASCII in the "C" locale, which is the one that a daemon has. */
static size_t code_width(uint32_t code) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_utf8_locale);
    if (code < 0x80 || !utf8_locale)
        return 1;
    locale_t previous = uselocale(utf8_locale);
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps over one character and gives its width. */
static size_t step(const char **cursor) {
    uint32_t lead = (uint8_t)(*cursor)[0];
    uint32_t code = lead & (lead >= 0xf0 ? 0x07 : lead >= 0xe0 ? 0x0f : lead >= 0xc0 ? 0x1f : 0x7f);
    for ((*cursor)++; (**cursor & 0xc0) == 0x80; (*cursor)++)
        code = code << 6 | (**cursor & 0x3f);
    return code_width(code);
}

size_t display_width(const char *line) {
    size_t width = 0;
    while (*line)
        width += step(&line);
    return width;
}

size_t display_fit(const char *line, size_t columns) {
    const char *end = line, *next = line;
    for (size_t width = 0; *next && (width += step(&next)) <= columns;)
        end = next;
    return (size_t)(end - line);
}

static void add_styled(Text *out, Display display, Style style, const char *bytes, size_t length) {
    bool styled = display.colour && style != STYLE_PLAIN && length;
    if (styled)
        text_printf(out, "\033[%sm", style_codes[style]);
    text_append(out, bytes, length);
    if (styled)
        text_add(out, "\033[0m");
}

/* Cleans the string, and turns each of `blanks` into a space. */
static char *flatten(const char *string, const char *blanks) {
    char *clean = text_clean(string, strlen(string));
    for (char *blank = clean; (blank = strpbrk(blank, blanks));)
        *blank = ' ';
    return clean;
}

void display_add(Text *out, Display display, Style style, const char *string) {
    char *line = flatten(string, "\n\t");
    add_styled(out, display, style, line, strlen(line));
    free(line);
}

/* A word that is too long stays whole, so that ids and paths can be copied. */
static size_t whole_words(const char *line, size_t columns) {
    size_t fits = display_fit(line, columns), length = fits;
    if (!line[fits])
        return fits;
    while (length && line[length] != ' ')
        length--;
    while (length && line[length - 1] == ' ')
        length--;
    return length ? length : fits + strcspn(line + fits, " ");
}

void display_paragraph(Text *out, Display display, Style style, size_t indent, const char *string) {
    size_t columns = !display.width                                 ? SIZE_MAX
                     : display.width > indent + NARROWEST_PARAGRAPH ? display.width - indent
                                                                    : NARROWEST_PARAGRAPH;
    char *clean = flatten(string, "\t");
    TextList lines = {0};
    text_list_split(&lines, clean, "\n");
    for (size_t i = 0; i < lines.count; i++)
        for (const char *rest = lines.items[i]; *rest; rest += strspn(rest, " ")) {
            size_t length = whole_words(rest, columns);
            text_printf(out, "%*s", (int)indent, "");
            add_styled(out, display, style, rest, length);
            text_add(out, "\n");
            rest += length;
        }
    text_list_clear(&lines);
    free(clean);
}

#include "common/util/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void text_append(Text *text, const char *bytes, size_t length) {
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 16;
        text->bytes = xreallocarray(text->bytes, text->capacity, 1);
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = xvasprintf(format, arguments);
    va_end(arguments);
    text_add(text, string);
    free(string);
}

char *text_take(Text *text) {
    char *string = text->bytes ? text->bytes : xcalloc(1, 1);
    *text = (Text){0};
    return string;
}

/* The length of the printable character at `bytes`, or 0 if there is none. */
static size_t printable_length(const uint8_t *bytes, size_t available) {
    /* Starting two-byte characters at U+00A0 refuses the C1 controls along with overlong forms. */
    static const uint32_t lowest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    uint8_t lead = bytes[0];
    if (lead < 0x80)
        return (lead >= 0x20 && lead != 0x7f) || lead == '\n' || lead == '\t';
    size_t length = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
    if (!length || length > available)
        return 0;
    uint32_t code = lead & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

char *text_clean(const char *bytes, size_t length) {
    Text clean = {0};
    for (size_t at = 0; at < length;) {
        size_t good = printable_length((const uint8_t *)bytes + at, length - at);
        if (good)
            text_append(&clean, bytes + at, good);
        else if (bytes[at] != '\r')
            text_add(&clean, "\xef\xbf\xbd");
        at += good ? good : 1;
    }
    return text_take(&clean);
}

void text_copy_line(char *line, size_t size, const char *string) {
    char *clean = text_clean(string, strlen(string));
    for (char *blank = clean; (blank = strpbrk(blank, "\n\t"));)
        *blank = ' ';
    const char *trimmed = text_trim(clean);
    size_t length = strnlen(trimmed, size - 1);
    while (length && (trimmed[length] & 0xc0) == 0x80)
        length--;
    while (length && trimmed[length - 1] == ' ')
        length--;
    memcpy(line, trimmed, length);
    line[length] = '\0';
    free(clean);
}

char *text_trim(char *string) {
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}

bool text_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void text_list_add(TextList *list, const char *string) {
    *APPEND(list->items, list->count) = xstrdup(string);
}

void text_list_split(TextList *list, const char *string, const char *separators) {
    char *copy = xstrdup(string), *rest = copy;
    for (char *piece; (piece = strsep(&rest, separators));) {
        piece = text_trim(piece);
        if (*piece)
            text_list_add(list, piece);
    }
    free(copy);
}

bool text_list_has(const TextList *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], string))
            return true;
    return false;
}

TextList text_list_copy(const TextList *list) {
    TextList copy = {0};
    for (size_t i = 0; i < list->count; i++)
        text_list_add(&copy, list->items[i]);
    return copy;
}

void text_list_clear(TextList *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (TextList){0};
}

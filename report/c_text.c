#include "report/c_text.h"

#include <stdlib.h>
#include <string.h>

enum { COMMENT_WIDTH = 108, MAX_PARAGRAPH = 2000 };

static void add_literal(Text *out, const char *start, const char *end) {
    text_add(out, "\"");
    for (const char *at = start; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        /* Two question marks in a row may start a trigraph. */
        if (byte == '"' || byte == '\\' || (byte == '?' && at > start && at[-1] == '?'))
            text_printf(out, "\\%c", byte);
        else if (byte == '\n')
            text_add(out, "\\n");
        else if (byte < ' ' || byte > '~')
            text_printf(out, "\\%03o", byte);
        else
            text_append(out, at, 1);
    }
    text_add(out, "\"");
}

void c_add_string(Text *out, const char *string) {
    add_literal(out, string, string + strlen(string));
}

void c_add_lines(Text *out, const char *string) {
    do {
        const char *newline = strchr(string, '\n'), *end = newline ? newline + 1 : string + strlen(string);
        text_add(out, "\n    ");
        add_literal(out, string, end);
        string = end;
    } while (*string);
}

/* Makes text safe for a C comment: one line of ASCII, with comment delimiters and trigraphs split by
 * a space. */
static char *defuse(const char *string) {
    Text safe = {0};
    char last = ' ';
    for (const char *at = string; *at && at - string < MAX_PARAGRAPH; at++) {
        unsigned char byte = (unsigned char)*at;
        char letter = (char)(byte > '~' ? '?' : byte < ' ' ? ' ' : byte);
        if ((byte & 0xc0) == 0x80)
            continue;
        if ((last == '*' && letter == '/') || (last == '/' && letter == '*') ||
            (last == '?' && letter == '?'))
            text_add(&safe, " ");
        text_append(&safe, &letter, 1);
        last = letter;
    }
    if (strlen(string) > MAX_PARAGRAPH)
        text_add(&safe, " ...");
    return text_take(&safe);
}

void c_add_paragraph(Text *out, const char *label, const char *string) {
    char *safe = defuse(string);
    size_t indent = strlen(label), room = COMMENT_WIDTH - strlen(" * ") - indent;
    for (const char *at = text_trim(safe); *at; label = "") {
        size_t length = strnlen(at, room + 1);
        if (length > room) {
            const char *blank = memrchr(at, ' ', length);
            length = blank ? (size_t)(blank - at) : room;
        }
        text_printf(out, " * %-*s%.*s\n", (int)indent, label, (int)length, at);
        at += length + strspn(at + length, " ");
    }
    free(safe);
}

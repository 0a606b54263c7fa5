#include "kernels/shrink/prune_source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A directive or a declaration at file scope, with the comments before it. */
typedef struct {
    const char *start, *end;
    char *name; /* of the function or macro that it defines; without one it always stays */
    bool needed;
} SourcePiece;

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static const char *line_end(const char *at) {
    for (const char *start = at; *at && (*at != '\n' || (at > start && at[-1] == '\\'));)
        at++;
    return at;
}

/* Past white space and comments. */
static const char *next_token(const char *at) {
    for (;;) {
        at += strspn(at, " \t\n");
        const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 2;
        else if (strncmp(at, "//", 2) == 0)
            at = line_end(at);
        else
            return at;
    }
}

static const char *token_end(const char *at) {
    if (*at != '"' && *at != '\'')
        return at + (word_length(at) ? word_length(at) : *at != '\0');
    char quote = *at++;
    while (*at && *at != quote)
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

static char *word_at(const char *at) {
    return xasprintf("%.*s", (int)word_length(at), at);
}

/* It has a name only if it is plainly one function: a head with one list of parameters, and then a body
 * whose directives are all conditions that end within it. */
static const char *read_declaration(const char *at, char **name) {
    const char *previous = at, *called = NULL;
    int depth = 0, conditions = 0, lists = 0;
    bool plain = true, has_body = false, ended = false;
    for (; *at && !ended; at = ended ? at + 1 : next_token(at)) {
        if (*at == '#') {
            conditions += (strncmp(at, "#if", 3) == 0) - (strncmp(at, "#endif", 6) == 0);
            plain &= depth && conditions >= 0 && strncmp(at, "#define", 7) != 0 &&
                     strncmp(at, "#undef", 6) != 0 && (conditions || strncmp(at, "#el", 3) != 0);
            at = line_end(at);
            continue;
        }
        if (!depth && *at == '(' && !lists++)
            called = previous;
        has_body |= !depth && *at == '{' && *previous == ')';
        depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
        ended = !depth && (*at == ';' || (*at == '}' && has_body));
        previous = at;
        at = ended ? at : token_end(at);
    }
    *name = plain && ended && has_body && lists == 1 && !conditions ? word_at(called) : NULL;
    return at;
}

static SourcePiece read_piece(const char *start) {
    SourcePiece piece = {.start = start};
    const char *at = next_token(start);
    if (strncmp(at, "#define ", 8) == 0)
        piece.name = word_at(at + 8);
    piece.end = *at == '#' ? line_end(at) : read_declaration(at, &piece.name);
    piece.end += *piece.end == '\n';
    return piece;
}

static void add_words(TextList *words, const SourcePiece *piece) {
    for (const char *at = next_token(piece->start); at < piece->end; at = next_token(token_end(at))) {
        char *word = strncmp(at, "##", 2) == 0 ? xstrdup("##") : word_at(at);
        if (*word && !text_list_has(words, word))
            text_list_add(words, word);
        free(word);
    }
}

/* As one word, or where tokens are pasted, as several in a row. */
static bool is_spelled(const char *name, const TextList *words, bool pastes) {
    for (size_t i = 0; i < words->count; i++) {
        size_t length = strlen(words->items[i]);
        if (strncmp(name, words->items[i], length) == 0 &&
            (!name[length] || (pastes && is_spelled(name + length, words, pastes))))
            return true;
    }
    return false;
}

static void mark_needed(SourcePiece *pieces, size_t count, const TextList *kernels) {
    TextList words = {0};
    for (size_t i = 0; i < kernels->count; i++)
        text_list_add(&words, kernels->items[i]);
    for (bool grew = true; grew;) {
        grew = false;
        bool pastes = text_list_has(&words, "##");
        for (SourcePiece *piece = pieces; piece < pieces + count; piece++)
            if (!piece->needed && (!piece->name || is_spelled(piece->name, &words, pastes))) {
                piece->needed = grew = true;
                add_words(&words, piece);
            }
    }
    text_list_clear(&words);
}

char *prune_unused(const char *source, const TextList *kernels) {
    SourcePiece *pieces = NULL;
    size_t count = 0;
    for (const char *at = source; *at; at = pieces[count - 1].end)
        *APPEND(pieces, count) = read_piece(at);
    mark_needed(pieces, count, kernels);
    Text pruned = {0};
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].needed)
            text_append(&pruned, pieces[i].start, (size_t)(pieces[i].end - pieces[i].start));
        free(pieces[i].name);
    }
    free(pieces);
    return text_take(&pruned);
}

char *prune_list(const char *source, const char *macro, size_t entry) {
    char *head = xasprintf("#define %s \\\n", macro);
    const char *start = strstr(source, head), *line = start ? start + strlen(head) : NULL;
    const char *end = start ? line_end(start) : NULL;
    free(head);
    for (size_t i = 0; line && i < entry; i++) {
        line = memchr(line, '\n', (size_t)(end - line));
        line = line ? line + 1 : NULL;
    }
    if (!line)
        return NULL;
    line += strspn(line, " ");
    size_t length = strcspn(line, "\n");
    while (length && strchr(" \\", line[length - 1]))
        length--;
    return xasprintf("%.*s#define %s %.*s%s", (int)(start - source), source, macro, (int)length, line, end);
}

static bool is_word(const char *at, const char *word) {
    return word_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

/* `at` is the parenthesis that opens the parameters. */
static bool points_to_const(const char *at, size_t parameter) {
    bool is_const = false;
    size_t place = 0, tokens = 0;
    for (at = next_token(at + 1); *at && !strchr("()#", *at); at = next_token(token_end(at))) {
        if (place == parameter && *at == '*')
            return is_const;
        /* A lone word is a macro, which may stand for any number of parameters. */
        if (*at == ',' && tokens == 1)
            return false;
        tokens = *at == ',' ? 0 : tokens + 1;
        is_const = *at != ',' && (is_const || is_word(at, "const") || is_word(at, "constant"));
        place += *at == ',';
    }
    return false;
}

bool prune_may_write(const char *source, const char *kernel, size_t parameter) {
    char *head = xasprintf("kernel void %s(", kernel);
    const char *found = strstr(source, head);
    bool is_const = found && !strstr(found + 1, head) && points_to_const(found + strlen(head) - 1, parameter);
    free(head);
    return !is_const;
}

bool prune_mentions(const char *source, const char *const *words) {
    for (const char *at = next_token(source); *at; at = next_token(token_end(at)))
        for (const char *const *word = words; *word; word++)
            if (memmem(at, word_length(at), *word, strlen(*word)))
                return true;
    return false;
}

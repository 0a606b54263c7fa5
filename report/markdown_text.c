#include "report/markdown_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The page should read well unrendered too, so what is harmless where it stands is left alone. */
static bool needs_escape(const char *start, const char *at) {
    bool first = strspn(start, "0123456789") == (size_t)(at - start);
    bool in_word = at > start && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    if (*at == '_')
        return !in_word;
    /* These would start a link by themselves. */
    if (*at == ':' || (*at == '.' && at - start >= 3 && strncasecmp(at - 3, "www", 3) == 0))
        return *at == '.' || at[1] == '/';
    if (*at == '.' || *at == ')')
        return first && at > start && (at[1] == ' ' || !at[1]);
    return strchr("\\`*[]<>|&~#$@", *at) ||
           (at == start && strchr("-+=", *at) && !isalnum((unsigned char)at[1]));
}

void markdown_add_text(Text *out, const char *string) {
    char *clean = text_clean(string ? string : "", string ? strlen(string) : 0);
    const char *start = text_trim(clean);
    for (const char *at = start; *at; at++) {
        if (needs_escape(start, at))
            text_add(out, "\\");
        text_append(out, *at == '\n' || *at == '\t' ? " " : at, 1);
    }
    free(clean);
}

void markdown_add_block(Text *out, const char *language, const char *string) {
    char *clean = text_clean(string ? string : "", string ? strlen(string) : 0);
    size_t longest = 2, length = strlen(clean);
    for (const char *at = clean; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    char *fence = memset(xcalloc(longest + 2, 1), '`', longest + 1);
    text_printf(out, "%s%s\n%s%s%s\n\n", fence, language, clean,
                length && clean[length - 1] != '\n' ? "\n" : "", fence);
    free(fence);
    free(clean);
}

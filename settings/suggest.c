#include "settings/suggest.h"

#include <ctype.h>
#include <string.h>

enum { SHORTEST_GUESS = 3 };

/* A word processor turns "--" into one long dash. */
static const char *skip_dashes(const char *text) {
    if (strncmp(text, "–", strlen("–")) == 0 || strncmp(text, "—", strlen("—")) == 0)
        text += strlen("—");
    return text + strspn(text, "-");
}

static bool is_same(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

bool suggest_is_close(const char *typed, const char *word) {
    typed = skip_dashes(typed);
    word = skip_dashes(word);
    if (strlen(typed) < SHORTEST_GUESS)
        return false;
    while (*typed && tolower((unsigned char)*typed) == *word)
        typed++, word++;
    if (!*typed || !*word)
        return !*typed || !typed[1];
    /* A letter is wrong, extra or missing, or two are swapped. */
    return is_same(typed + 1, word + 1) || is_same(typed + 1, word) || is_same(typed, word + 1) ||
           (typed[0] == word[1] && typed[1] == word[0] && is_same(typed + 2, word + 2));
}

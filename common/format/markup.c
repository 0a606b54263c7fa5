#include "common/format/markup.h"

#include <stdlib.h>
#include <string.h>

/* Of what text_clean lets through, XML forbids only U+FFFE and U+FFFF. */
void markup_add(Text *out, const char *string, bool in_attribute) {
    char *clean = text_clean(string, strlen(string));
    for (char *at = clean; *at; at++) {
        if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0)
            at[2] = '\xbd';
        if (strchr(in_attribute ? "<>&\"\n\t" : "<>&", *at))
            text_printf(out, "&#%d;", *at);
        else
            text_append(out, at, 1);
    }
    free(clean);
}

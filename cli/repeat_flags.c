#include "cli/repeat_flags.h"

#include <stdlib.h>
#include <string.h>

static void add_word(Text *out, const char *flag, const char *value) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-./_:=";
    const char *quote = value[strspn(value, plain)] ? "'" : "";
    text_printf(out, " --%s=%s", flag, quote);
    for (const char *at = value; *at; at++)
        if (*at == '\'')
            text_add(out, "'\\''");
        else
            text_append(out, at, 1);
    text_add(out, quote);
}

char *repeat_flags(const MultiRun *multi, const Result *fault, bool anonymous) {
    const Options *options = multi->options;
    const char *path = json_get_text(json_object_get(multi->files, fault->check), "path");
    Text out = {0};
    if (path)
        add_word(&out, "file", anonymous ? basename(path) : path);
    if (options && options->variants.count && fault->variant) {
        char *pattern = xasprintf("%s:%s", fault->check, fault->variant);
        add_word(&out, "variant", pattern);
        free(pattern);
    }
    if (options && options->build_options)
        add_word(&out, "build-options", options->build_options);
    if (options && options->expect && !anonymous)
        add_word(&out, "expect", options->expect);
    char *raw = text_take(&out), *clean = text_clean(raw, strlen(raw));
    free(raw);
    return clean;
}

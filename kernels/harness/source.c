#include "kernels/harness/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/log.h"

const char *source_file_text(const char *name) {
    const EmbeddedFile *file = embedded_find(kernel_files, name);
    if (!file) {
        log_error("%s is not among the KERNEL_FILES of any local.mk", name);
        abort();
    }
    return file->bytes;
}

static void add_expanded(Text *unit, const char *text, TextList *included) {
    static const char directive[] = "#include \"";
    for (const char *include; (include = strstr(text, directive));) {
        text_append(unit, text, (size_t)(include - text));
        const char *start = include + strlen(directive);
        size_t length = strcspn(start, "\"");
        char *name = xasprintf("%.*s", (int)length, start);
        if (!text_list_has(included, name)) {
            text_list_add(included, name);
            add_expanded(unit, source_file_text(name), included);
        }
        free(name);
        text = start + length + 1;
    }
    text_add(unit, text);
}

char *source_expand(const char *preamble, const char *file) {
    Text unit = {0};
    TextList included = {0};
    add_expanded(&unit, preamble ? preamble : "", &included);
    add_expanded(&unit, source_file_text(file), &included);
    text_list_clear(&included);
    return text_take(&unit);
}

char *source_expand_text(const char *text) {
    Text unit = {0};
    TextList included = {0};
    add_expanded(&unit, text, &included);
    text_list_clear(&included);
    return text_take(&unit);
}

bool source_is_as_written(const char *unit) {
    return strncmp(unit, SOURCE_AS_WRITTEN, strlen(SOURCE_AS_WRITTEN)) == 0;
}

char *source_alone(const char *unit) {
    return source_is_as_written(unit) ? xstrdup(unit)
                                      : xasprintf("%s\n%s", source_file_text("harness/prelude.cl"), unit);
}

/* What a unit defines. Functions, types and constants must be spelled out, not made by a macro. */
typedef struct {
    TextList macros, names, kernels;
} Definitions;

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static void add_word(TextList *list, const char *at) {
    char *word = xasprintf("%.*s", (int)word_length(at), at);
    if (!text_list_has(list, word))
        text_list_add(list, word);
    free(word);
}

static const char *past_directive(const char *at, Definitions *found) {
    if (strncmp(at, "#define ", 8) == 0)
        add_word(&found->macros, at + 8);
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

static Definitions scan(const char *at) {
    Definitions found = {0};
    int depth = 0;
    bool in_kernel_head = false;
    while (*at) {
        size_t length = word_length(at);
        if (*at == '#') {
            at = past_directive(at, &found);
        } else if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"");
            at += *at != '\0';
        } else if (length) {
            char next = at[length + strspn(at + length, " \n")];
            bool declares = depth == 0 && next && strchr("(;[=", next) && isalpha((unsigned char)*at);
            if (declares)
                add_word(&found.names, at);
            if (declares && in_kernel_head)
                add_word(&found.kernels, at);
            in_kernel_head = !declares && (in_kernel_head || strncmp(at, "kernel ", 7) == 0);
            at += length;
        } else {
            depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
            at++;
        }
    }
    return found;
}

static void definitions_clear(Definitions *found) {
    text_list_clear(&found->macros);
    text_list_clear(&found->names);
    text_list_clear(&found->kernels);
}

void source_kernels(const char *unit, TextList *kernels) {
    Definitions found = scan(unit);
    for (size_t i = 0; i < found.kernels.count; i++)
        text_list_add(kernels, found.kernels.items[i]);
    definitions_clear(&found);
}

char *source_shared_name(const char *name, size_t unit) {
    return xasprintf("%s_u%zu", name, unit);
}

char *source_shared(const char *const *units, size_t count) {
    Text program = {0};
    text_add(&program, source_file_text("harness/prelude.cl"));
    for (size_t unit = 0; unit < count; unit++) {
        Definitions found = scan(units[unit]);
        for (size_t i = 0; i < found.names.count; i++) {
            char *renamed = source_shared_name(found.names.items[i], unit);
            text_printf(&program, "#define %s %s\n", found.names.items[i], renamed);
            text_list_add(&found.macros, found.names.items[i]);
            free(renamed);
        }
        text_add(&program, units[unit]);
        for (size_t i = 0; i < found.macros.count; i++)
            text_printf(&program, "#undef %s\n", found.macros.items[i]);
        definitions_clear(&found);
    }
    return text_take(&program);
}

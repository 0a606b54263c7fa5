/* The files under report/templates. A line "//@ NAME" starts a section, and a line "@@NAME" is a slot. */
#pragma once

#include "common/util/json.h"

/* Adds a section. `slots` is an object of strings; the line of a slot that it lacks is left out. */
void template_add(Text *out, const char *file, const char *section, const json_t *slots);
/* Adds the named sections, and each other one whose name the C code in those uses, in the file's order. */
void template_add_needed(Text *out, const char *file, const char *const *roots, size_t root_count,
                         const json_t *slots);
/* Moves `text` into a slot, and leaves `text` empty. */
void template_set(json_t *slots, const char *name, Text *text);

typedef struct {
    const char *slot;
    void (*add)(Text *out, const json_t *subject);
} TemplatePart;

/* A section whose slots `parts` fill from the subject. A zeroed part ends them. The caller frees the text. */
char *template_render(const char *file, const char *section, const TemplatePart *parts,
                      const json_t *subject);

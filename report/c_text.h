/* Escapes untrusted bytes for the strings and comments of a C file. */
#pragma once

#include "common/util/text.h"

/* A string literal. */
void c_add_string(Text *out, const char *string);
/* A string literal for each line, each on a line of its own. */
void c_add_lines(Text *out, const char *string);
/* Within a comment that is open: " * ", the label and the text, wrapped, and cut if it is very long. */
void c_add_paragraph(Text *out, const char *label, const char *string);

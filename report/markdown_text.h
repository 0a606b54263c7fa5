/* Escapes untrusted text for a Markdown page. NULL counts as empty. */
#pragma once

#include "common/util/text.h"

/* On one line, fit for a heading, a paragraph or a table's cell. */
void markdown_add_text(Text *out, const char *string);
/* A fenced block, and an empty line. */
void markdown_add_block(Text *out, const char *language, const char *string);

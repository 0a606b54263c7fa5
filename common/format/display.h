/* Text as a terminal shows it: its width in columns, wrapping and colour. */
#pragma once

#include "common/util/text.h"

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD } Style;

typedef struct {
    bool colour;
    size_t width; /* columns; 0 for no limit */
} Display;

/* The columns that a clean line (see text_clean) takes, whatever the locale. */
size_t display_width(const char *line);
/* How many bytes of a clean line fit in `columns`. */
size_t display_fit(const char *line, size_t columns);

/* Adds `string`, cleaned and on one line. */
void display_add(Text *out, Display display, Style style, const char *string);
/* Adds `string`, cleaned, as whole lines that are indented and broken between words to fit. */
void display_paragraph(Text *out, Display display, Style style, size_t indent, const char *string);

#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/terminal.h"
#include "common/format/device_text.h"

#define ERASE_BELOW "\r\033[J"

enum { BAR_WIDTH = 16, WIDEST_NAME = 24 };

/* A job in the background would draw over the prompt. */
static bool may_draw(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return terminal_is_capable(STDERR_FILENO) && (foreground < 0 || foreground == getpgrp());
}

/* Eight cards may share a model's name, so the place is shown instead where it is known. */
static char *name_of(const ProgressLine *line) {
    return *line->device->pci ? device_text_place(line->device) : xstrdup(line->device->name);
}

static void add_line(Text *out, const ProgressLine *line, size_t name_width, size_t width) {
    const RunProgress *progress = &line->progress;
    size_t filled = progress->total ? BAR_WIDTH * progress->done / progress->total : 0;
    Text plain = {0};
    char *name = name_of(line);
    text_append(&plain, name, display_fit(name, name_width));
    free(name);
    text_printf(&plain, "%*s [", (int)(name_width - display_width(plain.bytes)), "");
    for (size_t i = 0; i < BAR_WIDTH; i++)
        text_add(&plain, i < filled ? "#" : "-");
    text_printf(&plain, "] %zu/%zu ", progress->done, progress->total);
    display_add(&plain, (Display){0}, STYLE_PLAIN, progress->check);
    text_add(&plain, " ");
    display_add(&plain, (Display){0}, STYLE_PLAIN, progress->phase);
    /* Some terminals wrap as soon as the last column is written. */
    text_append(out, plain.bytes, display_fit(plain.bytes, width - 1));
    text_add(out, "\n");
    free(plain.bytes);
}

void progress_draw(const ProgressLine *lines, size_t count) {
    if (!may_draw())
        return;
    /* The cursor cannot return to a line that has scrolled away. */
    size_t height = terminal_height(STDERR_FILENO), width = terminal_display(STDERR_FILENO).width;
    if (height && count >= height)
        count = height - 1;
    size_t name_width = 0;
    for (size_t i = 0; i < count; i++) {
        char *name = name_of(&lines[i]);
        if (display_width(name) > name_width)
            name_width = display_width(name);
        free(name);
    }
    if (name_width > WIDEST_NAME)
        name_width = WIDEST_NAME;

    Text out = {0};
    text_add(&out, ERASE_BELOW);
    for (size_t i = 0; i < count; i++)
        add_line(&out, &lines[i], name_width, width);
    /* The cursor rests above the lines, so that no count is needed to erase them. */
    if (count)
        text_printf(&out, "\033[%zuA", count);
    fputs(out.bytes, stderr);
    free(out.bytes);
}

void progress_erase(void) {
    if (may_draw())
        fputs(ERASE_BELOW, stderr);
}

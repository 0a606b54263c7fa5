#include "cli/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, WIDEST_PROSE = 110 };

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static struct winsize window_size(int descriptor) {
    struct winsize size = {0};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size : (struct winsize){0};
}

bool terminal_is_capable(int descriptor) {
    return isatty(descriptor) && is_set("TERM") && !text_equal(getenv("TERM"), "dumb");
}

Display terminal_display(int descriptor) {
    if (!isatty(descriptor))
        return (Display){0};
    size_t width = window_size(descriptor).ws_col;
    return (Display){.colour = terminal_is_capable(descriptor) && !is_set("NO_COLOR"),
                     .width = width ? width : USUAL_WIDTH};
}

Display terminal_prose_display(int descriptor) {
    Display display = terminal_display(descriptor);
    if (!display.width)
        display.width = USUAL_WIDTH;
    if (display.width > WIDEST_PROSE)
        display.width = WIDEST_PROSE;
    return display;
}

size_t terminal_height(int descriptor) {
    return window_size(descriptor).ws_row;
}

static int add_bytes(const char *bytes, size_t length, void *out) {
    text_append(out, bytes, length);
    return 0;
}

void terminal_add_json(Text *out, json_t *value) {
    json_dump_callback(value, add_bytes, out, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    text_add(out, "\n");
    json_decref(value);
}

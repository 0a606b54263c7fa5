#include "web/prometheus.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void prometheus_begin(PrometheusPage *page, const char *name, const char *help) {
    page->name = name;
    page->help = help;
}

static void add_escaped(Text *text, const char *value) {
    while (*value) {
        size_t plain = strcspn(value, "\\\"\n");
        text_append(text, value, plain);
        value += plain;
        if (*value) {
            text_append(text, (const char[]){'\\', (char)(*value == '\n' ? 'n' : *value)}, 2);
            value++;
        }
    }
}

static void add_labels(Text *text, const char *const *labels) {
    bool any = false;
    for (; labels[0]; labels += 2) {
        if (!labels[1] || !*labels[1])
            continue;
        text_add(text, any ? "," : "{");
        text_add(text, labels[0]);
        text_add(text, "=\"");
        add_escaped(text, labels[1]);
        text_add(text, "\"");
        any = true;
    }
    if (any)
        text_add(text, "}");
}

void prometheus_add(PrometheusPage *page, double value, const char *const *labels) {
    if (page->help)
        text_printf(&page->text, "# HELP %s %s\n# TYPE %s %s\n", page->name, page->help, page->name,
                    text_equal(strrchr(page->name, '_'), "_total") ? "counter" : "gauge");
    page->help = NULL;
    text_add(&page->text, page->name);
    add_labels(&page->text, labels);
    /* Times and counts keep every digit. */
    char number[32];
    if (fabs(value) < 1e11 && value == floor(value))
        snprintf(number, sizeof number, " %" PRId64 "\n", (int64_t)value);
    else
        snprintf(number, sizeof number, " %.7g\n", value);
    text_add(&page->text, number);
}

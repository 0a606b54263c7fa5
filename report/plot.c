#include "report/plot.h"

#include <math.h>

#include "common/format/markup.h"

enum { WIDTH = 900, HEIGHT = 210, LEFT = 50, RIGHT = 20, TOP = 20, BOTTOM = 24, MOST_TICKS = 5 };

typedef struct {
    double last_ms, highest;
} Extent;

static double number_at(const json_t *object, const char *key) {
    return fmin(fmax(json_number_value(json_object_get(object, key)), 0), 1e12);
}

static Extent find_extent(const json_t *cards, const char *sensor) {
    Extent extent = {0};
    json_t *card, *point;
    size_t i, at;
    json_array_foreach(cards, i, card) {
        json_array_foreach(json_object_get(card, "timeline"), at, point) {
            extent.last_ms = fmax(extent.last_ms, number_at(point, "ms"));
            extent.highest = fmax(extent.highest, number_at(point, sensor));
        }
    }
    return extent;
}

/* 1, 2 or 5 times a power of ten, and at least 1. */
static double tick_step(double range) {
    double least = fmax(range / MOST_TICKS, 1), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double x_of(Extent extent, double ms) {
    return LEFT + (WIDTH - LEFT - RIGHT) * fmin(ms / extent.last_ms, 1);
}

static double y_of(Extent extent, double value) {
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * value / extent.highest;
}

static void add_axes(Text *out, Extent extent, double value_step) {
    for (int tick = 0; tick * value_step <= extent.highest; tick++) {
        double y = y_of(extent, tick * value_step);
        text_printf(
            out,
            "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.0f"
            "</text>\n",
            LEFT, y, WIDTH - RIGHT, LEFT - 6, y + 4, tick * value_step);
    }
    double seconds = tick_step(extent.last_ms / 1000);
    for (int tick = 0; tick * seconds * 1000 <= extent.last_ms; tick++)
        text_printf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%.0f s</text>\n",
                    x_of(extent, tick * seconds * 1000), HEIGHT - 6, tick * seconds);
}

/* The name of a step that is too short to hold it is left out. */
static void add_steps(Text *out, Extent extent, const json_t *steps) {
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i), *next = json_array_get(steps, i + 1);
        double x = x_of(extent, number_at(step, "ms"));
        text_printf(out, "<path class=\"step\" d=\"M%.1f 4V%d\"/>", x, HEIGHT - BOTTOM);
        text_printf(out, "<text x=\"%.1f\" y=\"14\">", x + 4);
        if (!next || x_of(extent, number_at(next, "ms")) - x > 48)
            markup_add(out, json_get_text_or_empty(step, "name"), false);
        text_add(out, "</text>\n");
    }
}

static void add_line(Text *out, Extent extent, const json_t *timeline, const char *sensor, size_t index) {
    text_printf(out, "<polyline class=\"c%zu\" points=\"", index % PLOT_COLOURS);
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *point = json_array_get(timeline, i);
        if (json_is_number(json_object_get(point, sensor)))
            text_printf(out, "%.1f,%.1f ", x_of(extent, number_at(point, "ms")),
                        y_of(extent, number_at(point, sensor)));
    }
    text_add(out, "\"/>\n");
}

void plot_add(Text *out, const json_t *record, const char *sensor, const char *title) {
    const json_t *cards = json_object_get(record, "cards");
    Extent extent = find_extent(cards, sensor);
    if (extent.highest <= 0 || extent.last_ms <= 0)
        return;
    double value_step = tick_step(extent.highest);
    extent.highest = ceil(extent.highest / value_step) * value_step;
    text_printf(out, "<h3>%s</h3>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", title,
                WIDTH, HEIGHT, title);
    add_axes(out, extent, value_step);
    add_steps(out, extent, json_object_get(record, "steps"));
    for (size_t i = 0; i < json_array_size(cards); i++)
        add_line(out, extent, json_object_get(json_array_get(cards, i), "timeline"), sensor, i);
    text_add(out, "</svg>\n");
}

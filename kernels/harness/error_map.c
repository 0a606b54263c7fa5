#include "kernels/harness/error_map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/case/tally.h"

/* The range of the one launch that is given the buffer; NULL if there are more or none. */
static const Range *only_range(const Case *test, const Buffer *buffer) {
    const Range *range = NULL;
    for (size_t i = 0; i < test->step_count; i++)
        for (size_t a = 0; a < test->steps[i]->argument_count; a++) {
            const Step *step = test->steps[i];
            if (step->arguments[a].buffer != buffer)
                continue;
            if (range && range != &step->range)
                return NULL;
            range = &step->range;
        }
    return range;
}

static void set_extent(ErrorMap *map, ErrorMapKind kind, uint64_t x, uint64_t y, uint64_t z) {
    map->kind = kind;
    map->extent[0] = MAX(x, 1);
    map->extent[1] = y;
    map->extent[2] = z;
    /* A single row has room for twice the columns. */
    map->columns_span = (map->extent[0] - 1) / (y * z > 1 ? MAP_MAX_COLUMNS : 2 * MAP_MAX_COLUMNS) + 1;
    map->rows_span = howmany(y * z, MAP_MAX_ROWS);
    map->columns = (map->extent[0] - 1) / map->columns_span + 1;
    map->rows = howmany(y * z, map->rows_span);
}

static void lay_out_tally(ErrorMap *map, const Range *range) {
    const Comparison *comparison = map->comparison;
    if (comparison->memory_size)
        set_extent(map, MAP_MEMORY, comparison->memory_size, 1, 1);
    else if (range)
        set_extent(map, MAP_LAUNCH, range_items(range), 1, 1);
    else
        set_extent(map, MAP_BUFFER, comparison->tally_count, 1, 1);
}

static void lay_out(ErrorMap *map, const Case *test) {
    const Comparison *comparison = map->comparison;
    const Range *range = only_range(test, comparison->buffer);
    size_t items = comparison_items(comparison);
    /* Items in blocks are ordered by group, which in one dimension is the launch's order too. */
    bool is_launch = range && range_items(range) == items &&
                     (range->dimensions > 1 ? !comparison->block : comparison->field_count <= 1);
    if (comparison->kind == COMPARE_TALLY)
        lay_out_tally(map, range);
    else if (is_launch)
        set_extent(map, MAP_LAUNCH, range->global[0], range->dimensions > 1 ? range->global[1] : 1,
                   range->dimensions > 2 ? range->global[2] : 1);
    else if (comparison->field_count > 1)
        set_extent(map, MAP_FIELDS, items, comparison->field_count, 1);
    else
        set_extent(map, MAP_BUFFER, items, 1, 1);
}

void error_map_add(ErrorMap *map, const Case *test, const Comparison *comparison, uint64_t place) {
    if (!map->comparison) {
        map->comparison = comparison;
        lay_out(map, test);
    }
    if (map->comparison != comparison)
        return;
    /* A faulty device may record any place, so it is clamped. In a map of a launch, all fields share one
     * grid. */
    if (comparison->kind == COMPARE_TALLY)
        place = MIN(place, map->extent[0] - 1);
    uint64_t x = place % map->extent[0], y = place / map->extent[0] % (map->extent[1] * map->extent[2]);
    uint32_t *count = &map->counts[y / map->rows_span * map->columns + x / map->columns_span];
    *count += *count < UINT32_MAX;
}

static json_t *caption(const ErrorMap *map) {
    static const char *const units[] = {
        [MAP_LAUNCH] = "work-item", [MAP_BUFFER] = "element", [MAP_FIELDS] = "item", [MAP_MEMORY] = "byte"};
    const Comparison *comparison = map->comparison;
    Text text = {0};
    if (comparison->kind == COMPARE_TALLY)
        text_printf(&text, "The wrong values of %s that the device recorded (at most %d)",
                    comparison->buffer->name, TALLY_RECORDS);
    else
        text_printf(&text, "Wrong values of %s", comparison->buffer->name);
    text_printf(&text, ". A column is %" PRIu64 " %s%s", map->columns_span, units[map->kind],
                map->columns_span == 1 ? "" : "s");
    if (map->rows > 1)
        text_printf(&text, ", and a row is %" PRIu64 " %s%s", map->rows_span,
                    map->kind == MAP_FIELDS ? "field" : "row", map->rows_span == 1 ? "" : "s");
    text_add(&text, map->rows > 1 && map->kind == MAP_LAUNCH ? " of the launch." : ".");
    json_t *json = json_text(text.bytes);
    free(text.bytes);
    return json;
}

json_t *error_map_to_json(const ErrorMap *map) {
    static const struct {
        const char *space, *x_label;
    } kinds[] = {[MAP_LAUNCH] = {"launch", "work-item x"},
                 [MAP_BUFFER] = {"buffer", "element"},
                 [MAP_FIELDS] = {"buffer", "item"},
                 [MAP_MEMORY] = {"memory", "byte address"}};
    const char *y_label = map->rows == 1            ? NULL
                          : map->kind == MAP_FIELDS ? "field"
                          : map->extent[2] > 1      ? "work-item y, for each z in turn"
                                                    : "work-item y";
    json_t *extent = json_array(), *counts = json_array();
    for (size_t d = 0; d < 3; d++)
        json_array_append_new(extent, json_sprintf("%" PRIu64, map->extent[d]));
    for (size_t i = 0; i < map->columns * map->rows; i++)
        json_array_append_new(counts, json_integer(map->counts[i]));
    return json_pack("{ss so so sI sI so so ss ss?}",                    //
                     "space", kinds[map->kind].space,                    //
                     "buffer", json_text(map->comparison->buffer->name), //
                     "extent", extent,                                   //
                     "columns", (json_int_t)map->columns,                //
                     "rows", (json_int_t)map->rows,                      //
                     "counts", counts,                                   //
                     "caption", caption(map),                            //
                     "x_label", kinds[map->kind].x_label,                //
                     "y_label", y_label);
}

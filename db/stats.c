#include "db/stats.h"

enum { AT_COUNT, AT_MIN, AT_MEAN, AT_MAX, AT_UNIT };

static json_t *add_sample(const json_t *range, double value, json_t *unit) {
    json_int_t count = json_integer_value(json_array_get(range, AT_COUNT)) + 1;
    double min = json_number_value(json_array_get(range, AT_MIN)),
           mean = json_number_value(json_array_get(range, AT_MEAN)),
           max = json_number_value(json_array_get(range, AT_MAX));
    /* Divided first, since the difference could overflow. */
    mean += value / (double)count - mean / (double)count;
    return json_pack("[I f f f O*]", count, !range || value < min ? value : min, mean,
                     !range || value > max ? value : max, unit);
}

void stats_add(json_t *stats, json_t *figures) {
    const char *name;
    json_t *figure;
    json_object_foreach(figures, name, figure) {
        const json_t *value = json_is_object(figure) ? json_object_get(figure, "value") : figure,
                     *range = json_object_get(stats, name);
        if (json_is_number(value) && (range || json_object_size(stats) < STATS_MAX_NAMES))
            json_object_set_new(stats, name,
                                add_sample(range, json_number_value(value), json_object_get(figure, "unit")));
    }
}

json_t *stats_to_json(json_t *stats) {
    json_t *json = json_object(), *range;
    const char *name;
    json_object_foreach(stats, name, range) {
        json_object_set_new(json, name,
                            json_pack("{sO sO sO sO*}",                       //
                                      "min", json_array_get(range, AT_MIN),   //
                                      "mean", json_array_get(range, AT_MEAN), //
                                      "max", json_array_get(range, AT_MAX),   //
                                      "unit", json_array_get(range, AT_UNIT)));
    }
    return json;
}

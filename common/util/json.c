#include "common/util/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *string) {
    if (!string)
        return json_null();
    char *clean = text_clean(string, strlen(string));
    json_t *value = json_string(clean);
    free(clean);
    return value;
}

json_t *json_text_or_null(const char *string) {
    return json_text(string && *string ? string : NULL);
}

json_t *json_hex(uint64_t value) {
    return json_sprintf("0x%" PRIx64, value);
}

json_t *json_text_list(const TextList *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *json_get_text_or_empty(const json_t *object, const char *key) {
    const char *string = json_get_text(object, key);
    return string ? string : "";
}

int64_t json_get_integer(const json_t *object, const char *key, int64_t fallback) {
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

bool json_get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

unsigned json_get_choice(const json_t *object, const char *key, const char *const *names, unsigned count) {
    while (--count && !text_equal(json_get_text(object, key), names[count]))
        continue;
    return count;
}

TextList json_get_text_list(const json_t *object, const char *key) {
    TextList list = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            text_list_add(&list, json_string_value(json_array_get(array, i)));
    return list;
}

char *json_to_line(const json_t *value) {
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
}

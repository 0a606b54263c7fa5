#include "common/case/data_json.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/random.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static json_t *encode(const void *array, Type type, size_t first, size_t end) {
    size_t size = type_size(type), length = 0;
    char *letters = xmalloc((end - first) * size / 3 * 4 + 4);
    uint32_t pending = 0, pending_bits = 0;
    for (size_t i = first; i < end; i++) {
        uint64_t bits = type_load(type, array, i);
        for (size_t byte = 0; byte < size; byte++) {
            pending = pending << 8 | (uint8_t)(bits >> 8 * byte);
            for (pending_bits += 8; pending_bits >= 6; pending_bits -= 6)
                letters[length++] = alphabet[pending >> (pending_bits - 6) & 63];
        }
    }
    if (pending_bits)
        letters[length++] = alphabet[pending << (6 - pending_bits) & 63];
    json_t *json = json_stringn_nocheck(letters, length);
    free(letters);
    return json;
}

static json_t *pack(const Data *data, Type type, size_t first, size_t count) {
    Outline outline = data_outline(data, type, first, count);
    json_t *runs = json_array();
    for (size_t i = 0; i < outline.stretch_count; i++) {
        Stretch run = outline.stretches[i];
        json_array_append_new(runs, json_pack("[Io]", (json_int_t)run.first,
                                              encode(data->bytes, type, run.first, run.first + run.count)));
    }
    free(outline.stretches);
    return json_pack("{so so so*}", "base", json_hex(outline.base), "runs", runs, "period",
                     outline.period < count ? json_integer((json_int_t)outline.period) : NULL);
}

json_t *data_to_json(const Data *data, Type type, size_t first, size_t count) {
    if (data->kind == DATA_BYTES)
        return pack(data, type, first, count);
    if (data->kind == DATA_NONE)
        return json_null();
    return json_pack("{so}", data->kind == DATA_FILL ? "fill" : "ramp", json_hex(data->value));
}

bool data_json_has_bytes(const json_t *json) {
    return json_object_get(json, "base") != NULL;
}

static bool decode(const char *letters, Type type, void *array, size_t index, size_t count) {
    uint32_t pending = 0, pending_bits = 0;
    uint64_t bits = 0;
    size_t bytes = 0;
    for (; *letters; letters++) {
        const char *found = strchr(alphabet, *letters);
        if (!found)
            return false;
        pending = pending << 6 | (uint32_t)(found - alphabet);
        if ((pending_bits += 6) < 8)
            continue;
        pending_bits -= 8;
        bits |= (uint64_t)(uint8_t)(pending >> pending_bits) << 8 * bytes;
        if (++bytes < type_size(type))
            continue;
        if (index >= count)
            return false;
        type_store(type, array, index++, bits);
        bits = bytes = 0;
    }
    return !bytes;
}

static bool unpack(const json_t *json, uint64_t base, Type type, size_t first, size_t count,
                   const Data *data) {
    const json_t *runs = json_object_get(json, "runs");
    int64_t period = json_get_integer(json, "period", (int64_t)count);
    if (period < 1 || !json_is_array(runs))
        return false;
    if (base)
        data_view(&(Data){.kind = DATA_FILL, .value = base}, type, 0, count,
                  (char *)data->bytes + first * type_size(type));
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_int_t start;
        const char *letters;
        if (json_unpack(json_array_get(runs, i), "[Is!]", &start, &letters) < 0 || start < 0 ||
            !decode(letters, type, data->bytes, (size_t)start, first + count))
            return false;
    }
    data_repeat(data, type, first, (size_t)period, count);
    return true;
}

bool data_from_json(const json_t *json, Type type, size_t first, size_t count, void *room, Data *data) {
    static const char *const keys[] = {[DATA_BYTES] = "base", [DATA_FILL] = "fill", [DATA_RAMP] = "ramp"};
    *data = (Data){.kind = DATA_NONE};
    for (DataKind kind = DATA_BYTES; kind <= DATA_RAMP; kind++) {
        const char *text = json_get_text(json, keys[kind]);
        uint64_t value;
        Problem ignored;
        if (!text || !random_parse_seed(text, &value, &ignored))
            continue;
        *data =
            kind == DATA_BYTES ? (Data){.kind = kind, .bytes = room} : (Data){.kind = kind, .value = value};
        return kind != DATA_BYTES || unpack(json, value, type, first, count, data);
    }
    return !json || json_is_null(json);
}

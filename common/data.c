#include "common/data.h"

#include <string.h>

static void fill(Type type, void *array, size_t count, uint64_t bits) {
    size_t size = count * type_size(type);
    if (count)
        type_store(type, array, 0, bits);
    for (size_t done = type_size(type); done < size; done *= 2)
        memcpy((char *)array + done, array, done < size - done ? done : size - done);
}

static void ramp(Type type, void *array, size_t count, uint64_t start) {
    /* Ramps of 32-bit integers have tens of millions of elements. */
    if (type == TYPE_INT || type == TYPE_UINT) {
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)array)[i] = (uint32_t)(start + i);
        return;
    }
    bool is_float = type_is_float(type);
    for (size_t i = 0; i < count; i++)
        type_store(type, array, i, is_float ? type_from_double(type, (double)(start + i)) : start + i);
}

const void *data_view(const Data *data, Type type, size_t first, size_t count, void *scratch) {
    if (data->kind == DATA_BYTES)
        return (const char *)data->bytes + first * type_size(type);
    if (data->kind == DATA_RAMP)
        ramp(type, scratch, count, data->value + first);
    else
        fill(type, scratch, count, data->value);
    return scratch;
}

uint64_t data_element(const Data *data, Type type, size_t index) {
    uint64_t scratch = 0;
    return type_load(type, data_view(data, type, index, 1, &scratch), 0);
}

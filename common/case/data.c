#include "common/case/data.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/util/alloc.h"

/* A shorter gap costs less than the start of a new stretch. */
enum { SHORTEST_GAP_BYTES = 24 };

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

/* Uses the prefix function of Knuth, Morris and Pratt's search. */
static size_t shortest_period(Type type, const void *array, size_t count) {
    if (count > UINT32_MAX)
        return count;
    uint32_t *borders = xcalloc(count + 1, sizeof *borders);
    for (size_t i = 1; i < count; i++) {
        uint64_t bits = type_load(type, array, i);
        uint32_t border = borders[i];
        while (border && bits != type_load(type, array, border))
            border = borders[border];
        borders[i + 1] = border + (bits == type_load(type, array, border));
    }
    size_t period = count - borders[count];
    free(borders);
    return period <= count / 2 ? period : count;
}

/* The value of most elements, if there is one (Boyer and Moore's vote); else 0. */
static uint64_t majority(Type type, const void *array, size_t count) {
    uint64_t leader = 0;
    size_t lead = 0, votes = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = type_load(type, array, i);
        leader = lead ? leader : bits;
        lead = bits == leader ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; i < count; i++)
        votes += type_load(type, array, i) == leader;
    return votes > count / 2 ? leader : 0;
}

Outline data_outline(const Data *data, Type type, size_t first, size_t count) {
    const void *array = (const char *)data->bytes + first * type_size(type);
    Outline outline = {.period = shortest_period(type, array, count)};
    outline.base = majority(type, array, outline.period);
    /* One value throughout needs no repeating. */
    outline.period = outline.period == 1 ? count : outline.period;
    size_t gap = SHORTEST_GAP_BYTES / type_size(type);
    for (size_t start = 0; start < outline.period; start++) {
        if (type_load(type, array, start) == outline.base)
            continue;
        size_t last = start;
        for (size_t i = start; i < outline.period && i <= last + gap; i++)
            last = type_load(type, array, i) == outline.base ? last : i;
        *APPEND(outline.stretches, outline.stretch_count) = (Stretch){first + start, last + 1 - start};
        start = last;
    }
    return outline;
}

void data_repeat(const Data *data, Type type, size_t first, size_t period, size_t count) {
    size_t size = type_size(type);
    char *bytes = (char *)data->bytes + first * size;
    for (; period < count; period *= 2)
        memcpy(bytes + period * size, bytes, MIN(period, count - period) * size);
}
